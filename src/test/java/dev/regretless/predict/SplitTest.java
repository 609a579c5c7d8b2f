package dev.regretless.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Hashes;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SplitTest {
    private static final List<String> NAMES = List.of("a", "b", "c");

    @Test
    void aChangeOfOneShareMovesUnitsOnlyOneWayBetweenItAndServing() {
        var random = new SplittableRandom(1);
        Split split = Split.NONE;
        for (int step = 0; step < 100; step++) {
            String name = NAMES.get(random.nextInt(NAMES.size()));
            int wanted = random.nextInt(split.sizeOf(name) + split.sizeOf(Split.SERVING) + 1);
            Split before = split;
            Split after = split.with(name, (double) wanted / Split.BUCKETS);
            String move = wanted > before.sizeOf(name) ? "serving>" + name : name + ">serving";

            assertThat(after.sizeOf(name)).isEqualTo(wanted);
            assertThat(IntStream.range(0, Split.BUCKETS)
                            .filter(bucket -> !before.armOf(bucket).equals(after.armOf(bucket)))
                            .mapToObj(bucket -> before.armOf(bucket) + ">" + after.armOf(bucket))
                            .distinct())
                    .isSubsetOf(move);
            split = after;
        }
    }

    @Test
    void unitsWithSerialNamesAreSharedOutAsTheSharesSay() {
        Split split = Split.NONE.with("a", 0.1).with("b", 0.35);
        Map<String, Long> units = IntStream.range(0, 100_000)
                .mapToObj(user -> split.armOf(Split.bucketOf(Hashes.of("user" + user))))
                .collect(Collectors.groupingBy(arm -> arm, Collectors.counting()));

        assertThat(units.get("a")).isCloseTo(10_000, within(400L));
        assertThat(units.get("b")).isCloseTo(35_000, within(600L));
    }
}
