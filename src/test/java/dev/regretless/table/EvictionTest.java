package dev.regretless.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EvictionTest {
    private static final int STRIDE = Shard.HEAD_WORDS;
    private static final long NOW = 12;

    private record Held(int at, long key, int times, long lastSeen) {}

    /** Small counts and ages make many ties. */
    @Test
    void thoseLeaveThatASortByPriorityAndKeyPutsFirst() {
        for (int seed = 0; seed < 500; seed++) {
            var random = new SplittableRandom(seed);
            long[] words = new long[STRIDE * random.nextInt(1, 200)];
            List<Held> held = IntStream.range(0, words.length / STRIDE)
                    .filter(slot -> slot == 0 || random.nextInt(4) > 0)
                    .mapToObj(slot -> new Held(
                            slot * STRIDE, random.nextLong() | 1, random.nextInt(1, 5), random.nextLong(NOW + 1)))
                    .toList();
            for (Held feature : held) {
                words[feature.at] = feature.key;
                words[feature.at + 1] = feature.lastSeen << Short.SIZE | feature.times;
            }
            int count = random.nextInt(held.size()) + 1;
            List<Held> leaving = held.stream()
                    .filter(it -> it.lastSeen < NOW)
                    .sorted(Comparator.comparingDouble((Held it) -> (double) it.times / (NOW - it.lastSeen))
                            .thenComparingLong(Held::key))
                    .limit(count)
                    .toList();
            IntPredicate stays = Eviction.survivors(words, STRIDE, held.size(), count, NOW);
            assertThat(held.stream().filter(it -> !stays.test(it.at)))
                    .as("seed " + seed)
                    .containsExactlyInAnyOrderElementsOf(leaving);
        }
    }
}
