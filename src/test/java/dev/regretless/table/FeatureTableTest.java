package dev.regretless.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.state.StateDigest;
import dev.regretless.support.Parallel;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FeatureTableTest {
    private static Features row(long... keys) {
        var x = new Features();
        LongStream.of(keys).forEach(key -> x.add(key, 0, 1));
        return x;
    }

    private static FeatureTable flooded() {
        var table = new FeatureTable(1, 1 << 18);
        var slots = new Slots();
        for (int id = 0; id < 100_000; id++) {
            table.claim(row(Hashes.pair(1, id % 100), Hashes.pair(2, id)), slots);
            slots.of(0).set(0, slots.of(0).get(0) + 1);
        }
        return table;
    }

    @Test
    void tenTimesMoreIdsThanFitLeaveMemoryFixedAndFrequentFeaturesWhole() {
        FeatureTable table = flooded();
        assertThat(table.bytes()).isLessThanOrEqualTo(1 << 18);
        // Each of 64 shards holds 136 features when it is full, and 119 just after an eviction.
        assertThat(table.size()).isBetween(64 * 119L, 64 * 136L);
        assertThat(table.evictions() + table.size()).isEqualTo(100_100);
        IntStream.range(0, 100)
                .forEach(id -> assertThat(
                                table.find(row(Hashes.pair(1, id))).of(0).get(0))
                        .isEqualTo(1000));
    }

    @Test
    void evictionDoesNotDependOnTheSaltedLayout() {
        assertThat(StateDigest.of(flooded()::write)).isEqualTo(StateDigest.of(flooded()::write));
    }

    @Test
    void aTableThatGrowsFastKeepsToItsCapAndHoldsTheSameFeatures() {
        long cap = 10 << 20;
        var tables = List.of(new FeatureTable(1, cap), new FeatureTable(1, cap));
        tables.get(1).growFast();
        var slots = new Slots();
        for (int id = 0; id < 500_000; id++) {
            for (FeatureTable table : tables) {
                table.claim(row(Hashes.pair(1, id % 1000), Hashes.pair(2, id)), slots);
            }
            if (id == 230_000) {
                assertThat(tables.get(1).bytes()).isGreaterThan(tables.get(0).bytes());
            }
        }
        assertThat(tables.get(1).evictions())
                .isPositive()
                .isEqualTo(501_000 - tables.get(1).size());
        assertThat(tables.get(1).bytes()).isLessThanOrEqualTo(cap);
        assertThat(StateDigest.of(tables.get(1)::write)).isEqualTo(StateDigest.of(tables.get(0)::write));
    }

    @Test
    void aReaderNeverSeesAnotherFeaturesValueWhileTheTableGrowsAndEvicts() throws Exception {
        var table = new FeatureTable(1, 1 << 18);
        var written = new AtomicInteger(1);
        var seen = new LongAdder();
        Parallel.run(2, 2, thread -> {
            var slots = new Slots();
            while (written.get() < 1_000_000) {
                int id = thread == 0
                        ? written.incrementAndGet()
                        : written.get() - ThreadLocalRandom.current().nextInt(5000);
                if (thread == 0) {
                    table.claim(row(Hashes.pair(0, id)), slots);
                    slots.of(0).set(0, id);
                } else if (table.find(row(Hashes.pair(0, id)), slots).of(0).get(0) != 0) {
                    assertThat(slots.of(0).get(0)).isEqualTo(id);
                    seen.increment();
                }
            }
        });
        assertThat(seen.sum()).isPositive();
    }

    /** Linear probing is quadratic when many keys start at one slot. */
    @Test
    void keysThatCollideInOneProcessAreSpreadInAnother() {
        var known = new Placement();
        var secret = new Placement();
        long homes = LongStream.iterate(1, key -> key + 1)
                .filter(key -> known.of(key, 4096) == 0)
                .limit(1000)
                .map(key -> secret.of(key, 4096))
                .distinct()
                .count();
        assertThat(homes).isGreaterThan(700);
    }

    @Test
    void aKeyRingAgreesWithALinkedSet() {
        var ring = new KeyRing(0, 100);
        var expected = new LinkedHashSet<Long>();
        new SplittableRandom(1).longs(50_000, 1, 300).forEach(key -> {
            assertThat(ring.find(key) >= 0).isEqualTo(expected.contains(key));
            if (expected.add(key)) {
                ring.add(key);
            }
            if (expected.size() > 100) {
                expected.remove(expected.iterator().next());
            }
        });
    }
}
