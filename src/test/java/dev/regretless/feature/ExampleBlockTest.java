package dev.regretless.feature;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExampleBlockTest {
    private static Example row(Random random, int features) {
        var row = new Example();
        row.setLabel(random.nextBoolean());
        row.setId(random.nextLong());
        random.longs(features)
                .forEach(key -> row.features().add(key % 50 * 0x9e3779b97f4a7c15L | 1, 8, 1 + random.nextInt(2)));
        return row;
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 60, 700})
    void rowsThatAreSortedAndContinuedInABlockEqualThoseThatStandAlone(int widest) {
        var random = new Random(widest);
        var sorter = new FeatureSorter();
        var block = new ExampleBlock(8);
        for (int round = 0; round < 200; round++) {
            var alone = new ArrayList<Example>();
            for (block.clear(); !block.isFull(); block.add()) {
                Example row = row(random, random.nextInt(widest));
                sorter.sort(block.blank().set(row).features(), false);
                sorter.sort(row.features(), false);
                alone.add(row);
            }
            for (int r = 0; r < block.size(); r++) {
                Features longer = new Features(0).continuing(block.get(r).features());
                random.longs(3).forEach(key -> longer.add(key, 8, 7));
                assertThat(longer.size()).isEqualTo(alone.get(r).features().size() + 3);
            }
            assertThat(IntStream.range(0, block.size()).mapToObj(block::get).map(ExampleBatch::pack))
                    .containsExactlyElementsOf(
                            alone.stream().map(ExampleBatch::pack).toList());
        }
    }
}
