package dev.regretless.measure;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A 2×2 table of each row's label against the label before it, with a runs test on it (Wald and Wolfowitz 1940).
 *
 * <p>With c clicks and o non-clicks in random order, the label is expected to change E = 2co/(c + o) times, with a
 * variance of at most E/2. Real logs have runs too, so being beyond chance is not enough. The thresholds pass the
 * electricity prices of elec2, whose label changes as seldom as 0.14 E times in a block, at odds ratios of up to 165 in
 * a complete block and 2,370 in an incomplete one.
 */
final class LabelPairs {
    /** The values of E from which a block is judged, and at which it is complete. */
    private static final double LEAST_EXPECTED = 16;

    private static final double FULL_EXPECTED = 200;

    /** Labels are in runs if they change at most this share of E times, and the table has this odds ratio. */
    private static final double RUNS_SHARE = 0.4;

    private static final double RUNS_ODDS_RATIO = 400;

    /** One long run can fill an incomplete block, so that needs a higher ratio. */
    private static final double EARLY_ODDS_RATIO = 5000;

    /** Rows of this mean weight move a learner so far that a weaker pattern is enough. */
    private static final double HEAVY = 2;

    private static final double HEAVY_SHARE = 0.25;
    private static final double HEAVY_DEVIATIONS = 6;

    /** By label, 1 for a click: the rows, those of them that repeat the label before, and their weights. */
    private final double[] rows = new double[2];

    private final double[] repeats = new double[2];
    private final double[] weights = new double[2];

    /** The rows whose label is not that of two rows before. Labels that take turns in pairs show only in this. */
    private double secondChanges;

    void add(int label, int last, int secondLast, double weight) {
        secondChanges += label == secondLast ? 0 : 1;
        rows[label]++;
        repeats[label] += label == last ? 1 : 0;
        weights[label] += weight;
    }

    double rows(int label) {
        return rows[label];
    }

    boolean isFull() {
        return 2 * rows[0] * rows[1] >= FULL_EXPECTED * (rows[0] + rows[1]);
    }

    /**
     * Whether the order of the labels is plainly not that of traffic.
     *
     * @param first whether the stream begins with this block, in which case just two runs are enough
     */
    boolean isPatterned(boolean first) {
        double all = rows[0] + rows[1];
        double expected = 2 * rows[0] * rows[1] / Math.max(1, all);
        if (expected < LEAST_EXPECTED) {
            return false;
        }
        double changes = all - repeats[0] - repeats[1];
        double eachWay = Math.max(1, changes / 2);
        double oddsRatio = repeats[0] * repeats[1] / (eachWay * eachWay);
        boolean runs = changes <= RUNS_SHARE * expected && oddsRatio >= (isFull() ? RUNS_ODDS_RATIO : EARLY_ODDS_RATIO);
        if (runs || (first && changes == 1)) {
            return true;
        }
        double beyond = Math.max(HEAVY_SHARE * expected, HEAVY_DEVIATIONS * Math.sqrt(expected / 2));
        if (Math.max(changes, secondChanges) >= expected + beyond) {
            return weights[0] + weights[1] >= HEAVY * all;
        }
        // A sender that samples non-clicks makes only those heavy, and its labels may have natural runs.
        return changes <= expected - beyond && weights[0] >= HEAVY * rows[0] && weights[1] >= HEAVY * rows[1];
    }

    void clear() {
        Stream.of(rows, repeats, weights).forEach(sums -> Arrays.fill(sums, 0));
        secondChanges = 0;
    }

    void write(StateSink out) {
        Stream.of(rows, repeats, weights).forEach(out::putDoubles);
        out.putDouble(secondChanges);
    }

    void read(StateReader in) throws IOException {
        for (double[] sums : List.of(rows, repeats, weights)) {
            in.getSums(sums);
        }
        secondChanges = in.getSum();
    }
}
