package dev.regretless.learn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.format.row.Format;
import dev.regretless.learn.math.Logistic;
import dev.regretless.model.Model;
import dev.regretless.support.Rows;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShiftTest {
    /** Every category's true effect is drawn anew half way. */
    private static List<String> stream(String cardinalities, double base, int rows) {
        int[] sizes =
                Stream.of(cardinalities.split(" ")).mapToInt(Integer::parseInt).toArray();
        var random = new SplittableRandom(rows);
        return IntStream.range(0, rows)
                .mapToObj(t -> {
                    var line = new StringBuilder();
                    double z = base;
                    for (int field = 0; field < sizes.length; field++) {
                        int value = (int) (sizes[field] * Math.pow(random.nextDouble(), 2));
                        z += 0.6 * new SplittableRandom(Objects.hash(t < rows / 2, 1000 * field, value)).nextGaussian();
                        line.append(" |f").append(field).append(" v").append(value);
                    }
                    return (random.nextDouble() < Logistic.sigmoid(z) ? "1" : "0") + line;
                })
                .toList();
    }

    private static double secondHalf(String learner, List<String> rows) {
        var model = new Model(Rows.settings("{'learner':{" + learner + "}}"));
        Rows.train(model, Format.VW, String.join("\n", rows.subList(0, rows.size() / 2)));
        double before = model.status().tally().total().loss();
        Rows.train(model, Format.VW, String.join("\n", rows.subList(rows.size() / 2, rows.size())));
        return model.status().tally().total().loss() - before;
    }

    @ParameterizedTest
    @CsvSource({"20 50 200 5 1000, -2.5, 60000", "10 10 10 10 10, -1.5, 20000", "30 30 8, -3.5, 100000"})
    void afterAShiftAutoBeatsFtrlAtEveryRate(String cardinalities, double base, int length) {
        List<String> rows = stream(cardinalities, base, length);
        double auto = secondHalf("", rows);
        for (double alpha : new double[] {0.02, 0.05, 0.1, 0.2, 0.5, 1}) {
            assertThat(auto).as("alpha %s", alpha).isLessThan(secondHalf("'type':'ftrl','alpha':" + alpha, rows));
        }
    }

    @Test
    void aHalfLifeHelpsFtrlAfterAShift() {
        List<String> rows = stream("10 10 10", -2, 60_000);
        assertThat(secondHalf("'type':'ftrl','halfLife':2000", rows)).isLessThan(secondHalf("'type':'ftrl'", rows));
    }
}
