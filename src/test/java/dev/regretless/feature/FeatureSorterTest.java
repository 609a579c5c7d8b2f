package dev.regretless.feature;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeatureSorterTest {
    /** Keys are drawn from so many, so that with few they repeat and crowd their buckets. */
    @ParameterizedTest
    @ValueSource(ints = {3, 200, Integer.MAX_VALUE})
    void aRowOfAnySizeComesOutAsASortedMapOfSumsWould(int distinct) {
        var random = new SplittableRandom(1);
        var sorter = new FeatureSorter();
        IntStream.concat(IntStream.range(0, 300), IntStream.of(65_535, 65_536, 40))
                .forEach(size -> {
                    var x = new Features();
                    var sums = new TreeMap<Long, Double>(Long::compareUnsigned);
                    for (int i = 0; i < size; i++) {
                        x.add(Hashes.pair(1, random.nextInt(distinct)), Tags.NUMERIC, random.nextInt(-1, 50));
                        sums.merge(x.key(i), x.value(i), Double::sum);
                    }
                    sums.values().removeIf(sum -> sum == 0);
                    sorter.sort(x, false);
                    assertThat(IntStream.range(0, x.size())
                                    .mapToObj(i -> Map.entry(x.key(i), x.value(i)))
                                    .toList())
                            .isEqualTo(sums.entrySet().stream().toList());
                });
    }
}
