package dev.regretless.learn.auto;

import dev.regretless.feature.Hashes;
import dev.regretless.learn.math.Logarithm;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Halves;
import dev.regretless.table.KeyList;
import dev.regretless.table.Slot;
import dev.regretless.table.Slots;
import java.io.IOException;

/**
 * Remembers the counts of whole rows that came with many examples, and draws their logits towards their own rate. A
 * report may have a million examples in each of ten rows. That settles each row's rate, but is far too few steps for
 * the other parts to agree on it.
 *
 * <p>A row's logit differs from the model's by an effect with a narrow prior. The prior widens when the counts
 * contradict the model beyond doubt. Counts lose weight with age, and quickly once single examples come, which the
 * other parts follow better.
 */
final class RowCounts {
    private static final int COUNTS = 0;

    /** The {@link #clock} at a row's last update. */
    private static final int UPDATED = 1;

    private static final double EFFECT_VARIANCE = 0.03;

    /** The deviance beyond which counts contradict a rate. Chance exceeds it once in 5,000 times. */
    private static final double DOUBT = 14;

    /** A row is remembered once it comes with this much information. */
    private static final double LEAST_INFORMATION = 2;

    /** What a row of counts, and a unit of information from single examples, add to the variance of old counts. */
    private static final double DRIFT_A_ROW = 2e-5;

    private static final double SINGLES_DRIFT = 0.01;

    /** Counts that are this old have no weight left. */
    private static final double MAX_AGE = 10;

    private final FeatureTable table = new FeatureTable(2, 0);
    private double clock;

    /** The clock at which the newest counts will be too old. Until there are any, a prediction looks nothing up. */
    private double expiry;

    private static KeyList keyOf(long hashSum, double rowOffset) {
        return KeyList.of(Hashes.pair(hashSum, Double.doubleToLongBits(rowOffset + 0.0)));
    }

    FeatureTable table() {
        return table;
    }

    boolean isEmpty() {
        return clock >= expiry;
    }

    /** Adds up a hash of each known feature. The sum for a row is that for its context plus that for the rest. */
    static long hashSum(LinearRow row, int ownEnd) {
        long sum = 0;
        for (int i = row.from(); i < ownEnd; i++) {
            sum += row.value(i) == 0 ? 0 : Hashes.pair(row.term(i).key, Double.doubleToLongBits(row.number(i)));
        }
        return sum;
    }

    /** Returns what the row's own counts add to the model's logit. */
    double correction(long hashSum, double rowOffset, double logit) {
        Labels counts = aged(table.find(keyOf(hashSum, rowOffset)).of(0));
        if (counts.weight() == 0) {
            return 0;
        }
        double gap = logOdds(counts) - logit;
        double variance = EFFECT_VARIANCE + gap * gap * (1 - DOUBT / Math.max(DOUBT, deviance(counts, logit)));
        return -variance * counts.forStep(logit, variance).gradient();
    }

    /** Adds a row's counts. They replace old ones that they contradict. */
    void add(long hashSum, double rowOffset, Labels labels, double usualCurvature) {
        clock += DRIFT_A_ROW;
        KeyList key = keyOf(hashSum, rowOffset);
        Labels old = aged(table.find(key).of(0));
        if (old.weight() == 0 && labels.weight() * usualCurvature < LEAST_INFORMATION) {
            return;
        }
        double pooled = logOdds(new Labels(old.clicks() + labels.clicks(), old.others() + labels.others(), true));
        double kept = deviance(old, pooled) + deviance(labels, pooled) > DOUBT ? 0 : 1;
        var slots = new Slots();
        table.claim(key, slots);
        long dither = Hashes.pair(hashSum, Double.doubleToLongBits(clock)) >>> Integer.SIZE;
        slots.of(0)
                .setBits(
                        COUNTS,
                        Halves.of(
                                kept * old.clicks() + labels.clicks(), kept * old.others() + labels.others(), dither));
        slots.of(0).set(UPDATED, clock);
        expiry = clock + MAX_AGE;
    }

    /** Ages all counts by a single example of the given information. */
    void age(double information) {
        if (!isEmpty()) {
            clock += SINGLES_DRIFT * information;
        }
    }

    private Labels aged(Slot slot) {
        long word = slot.bits(COUNTS);
        var counts = new Labels(Halves.first(word), Halves.second(word), true);
        double age = Math.max(0, clock - slot.get(UPDATED));
        double kept = Math.max(0, 1 - age / MAX_AGE) / (1 + age / variance(counts));
        return counts.times(kept);
    }

    private static double deviance(Labels counts, double logit) {
        return 2 * counts.lossSaved(logit, logOdds(counts));
    }

    private static double logOdds(Labels counts) {
        return Logarithm.of((counts.clicks() + 0.5) / (counts.others() + 0.5));
    }

    private static double variance(Labels counts) {
        return 1 / (counts.clicks() + 0.5) + 1 / (counts.others() + 0.5);
    }

    void write(StateSink out) {
        writeWeights(out);
        table.write(out);
    }

    void read(StateReader in) throws IOException {
        readWeights(in);
        table.read(in);
    }

    void writeWeights(StateSink out) {
        out.putDouble(clock);
        out.putDouble(expiry);
    }

    void readWeights(StateReader in) throws IOException {
        clock = in.getSum();
        expiry = in.getSum();
    }
}
