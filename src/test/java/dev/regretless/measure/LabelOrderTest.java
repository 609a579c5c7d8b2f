package dev.regretless.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Example;
import dev.regretless.format.row.Format;
import dev.regretless.model.Model;
import dev.regretless.support.PublicData;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelOrderTest {
    private final LabelOrder meter = new LabelOrder();
    private final SplittableRandom random = new SplittableRandom(1);
    private final Example row = new Example();
    private boolean everWarned;

    private void add(boolean click, double weight) {
        row.setLabel(click);
        row.setWeight(weight);
        meter.add(row);
        everWarned |= meter.status().warning() != null;
    }

    private void run(boolean click, long rows) {
        LongStream.range(0, rows).forEach(i -> add(click, 1));
    }

    private void traffic(int rows, double rate, double clickWeight, double otherWeight) {
        random.doubles(rows).forEach(u -> add(u < rate, u < rate ? clickWeight : otherWeight));
    }

    @ParameterizedTest
    @CsvSource({"false,97000,3000", "true,3000,97000", "false,5000,12", "true,12,5000", "false,20,20", "true,20,20"})
    void aSortedFileIsCaughtEitherWay(boolean first, int firstRows, int otherRows) {
        run(first, firstRows);
        run(!first, otherRows);
        assertThat(meter.status()).isEqualTo(new LabelOrder.Status(true, 1));
        assertThat(meter.status().warning()).contains("sorted", "shuffle");
    }

    @ParameterizedTest
    @CsvSource({"3000,0.004,3", "3000,0.15,2", "1000,0.004,100", "200,0.03,100", "100,0.5,50"})
    void batchesOfNonClicksAndThenTheirClicksAreCaught(int size, double rate, int batches) {
        for (int batch = 0; batch < batches; batch++) {
            long clicks = random.doubles(size).filter(u -> u < rate).count();
            run(false, size - clicks);
            run(true, clicks);
        }
        assertThat(meter.status().grouped()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 10})
    void totalsAsHeavyRowsOfEachLabelAreCaught(int ads) {
        IntStream.range(0, 600).forEach(i -> add(i / ads % 2 == 0, i / ads % 2 == 0 ? 30 : 2970));
        assertThat(meter.status().grouped()).isTrue();
    }

    @Test
    void changesOfRateSamplingAndShuffledWeightsAreNeverWarnedOf() {
        for (double rate : new double[] {0.002, 0.3, 0, 0.5, 0.01, 0.1, 0.9, 0.1}) {
            traffic(20_000, rate, 1, 1);
        }
        traffic(20_000, 0.5, 1, 100);
        traffic(20_000, 0.5, 30, 2970);
        assertThat(everWarned).isFalse();
    }

    @Test
    void theWarningStaysUntilTheGroupedRowsAreASmallShareOfTheFigures() {
        run(false, 2000);
        run(true, 200);
        traffic(10_000, 0.1, 1, 1);
        assertThat(meter.status().grouped()).isFalse();
        assertThat(meter.status().warning()).startsWith("earlier rows");
        traffic(100_000, 0.1, 1, 1);
        assertThat(meter.status().warning()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dense/elec2",
                "dense/weather",
                "streams/avazu-10k",
                "streams/criteo-10k",
                "streams/criteo-45k",
                "streams/ipinyou",
                "streams/kuairand",
                "streams/talkingdata"
            })
    void aRealLogIsNeverWarnedOf(String name) throws IOException {
        List<String> lines = PublicData.lines(name + ".csv.gz");
        List<String> header = List.of(lines.get(0).split(",", -1));
        int label = Stream.of("click", "label", "target", "y")
                .mapToInt(header::indexOf)
                .max()
                .orElseThrow();
        List<Boolean> labels = lines.stream()
                .skip(1)
                .map(line -> line.split(",", -1)[label].equals("1"))
                .toList();
        labels.forEach(click -> add(click, 1));
        assertThat(labels).contains(true, false);
        assertThat(everWarned).isFalse();
    }

    @Test
    void aModelKeepsItsVerdictOverARestart() throws IOException {
        String sorted = "click,ad" + "\n0,a".repeat(400) + "\n1,a".repeat(160);
        var model = new Model(Rows.settings("{}"));
        Rows.train(model, Format.CSV, sorted);
        assertThat(Rows.restarted(model).status().labelOrder()).isEqualTo(new LabelOrder.Status(true, 1));
    }
}
