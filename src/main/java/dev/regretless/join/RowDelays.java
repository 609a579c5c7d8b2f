package dev.regretless.join;

import dev.regretless.feature.Features;
import dev.regretless.feature.RowVariants;
import dev.regretless.feature.Tags;
import dev.regretless.learn.math.Logarithm;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Halves;
import dev.regretless.table.Slot;
import dev.regretless.table.SlotReader;
import dev.regretless.table.Slots;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The chain ladder with features. For a row and a stage, it learns the <em>hazard</em>: the chance that a click which
 * has come by the stage's end came within it. That is a logistic regression on the row's categories, learned by a
 * diagonal Kalman filter. A category's slot has the mean and the variance of its weight for each stage, in {@link
 * Halves}.
 *
 * <p>Where the features do not help, the one hazard that {@link LateClicks} has for all the traffic is better, since it
 * rests on more clicks.
 */
final class RowDelays {
    private static final int STAGES = DelayStages.COUNT;
    private static final long MEMORY_BYTES = 8 << 20;
    private static final double PRIOR_VARIANCE = 4;
    private static final double PRIOR_LOGIT = -1;
    private static final double MAX_LOGIT = 10;
    private static final double DRIFT = 1e-5;

    /** A row's categories together have this many times the prior variance of a stage's own weight. */
    private static final double CATEGORIES_SHARE = 2;

    /**
     * Features help in a stage from this gain in log loss on, which is remembered over so many clicks. They go on
     * helping down to half of it, or a gain near the limit would switch how rows are taught with each click.
     */
    private static final double LEAST_GAIN = 6;

    private static final double GAIN_CLICKS = 5000;
    private static final double FIRST_CLICKS = 10;

    /** With exponential delays, the hazard h of one stage is followed by one of at least about 1.5 h². */
    private static final double TAIL_FACTOR = 1.5;

    private static final double MAX_TAIL_HAZARD = 0.55;

    private final double[] gains = new double[STAGES];

    /** A bit for each stage in which features help. */
    private int helped;

    /** For each stage, fading counts of the clicks that it has learned from, and of those that came within it. */
    private final double[] clicks = new double[STAGES];

    private final double[] clicksWithin = new double[STAGES];
    private final Features terms = new Features(0);
    private final Slots slots = new Slots();
    private final double[] logits = new double[STAGES];

    /** Null until it has learned anything, which most click models never do. */
    private @Nullable FeatureTable table;

    /** The value of each of the row's categories. The last of the terms is the stage's own, whose value is 1. */
    private double scale;

    /**
     * Gives each stage the share of a row's clicks that comes before it, and gives the place after the last a 1. The
     * ladder's first stages have too few conversions to go by. For those, the stages that have not been measured yet
     * are guessed from the last that has.
     */
    void shares(Features row, LateClicks ladder, JoinSettings settings, double[] before) {
        boolean conversions = settings.conversions();
        int guessedFrom = conversions ? Math.max(1, ladder.measured()) : STAGES;
        boolean hasLogits = false;
        double hazard = 0;
        for (int stage = 0; stage < STAGES; stage++) {
            if (stage >= guessedFrom) {
                hazard = settings.stages().isEmpty(stage) ? 0 : Math.min(hazard, MAX_TAIL_HAZARD);
                hazard *= TAIL_FACTOR * hazard;
            } else if (featuresHelp(stage) || (conversions && clicks[stage] >= FIRST_CLICKS)) {
                if (!hasLogits) {
                    table().find(termsOf(row), slots);
                    sumLogits();
                    hasLogits = true;
                }
                hazard = Logistic.sigmoid(logits[stage]);
            } else {
                hazard = ladder.hazard(stage);
            }
            before[stage] = 1 - hazard;
        }
        before[STAGES] = 1;
        for (int stage = STAGES - 1; stage >= 0; stage--) {
            before[stage] *= before[stage + 1];
        }
    }

    /** Whether delays have been found to depend on the row. */
    boolean differ() {
        return helped != 0;
    }

    private boolean featuresHelp(int stage) {
        return (helped >> stage & 1) != 0;
    }

    /** Learns from a row that has had its click by the end of a stage. */
    void learn(Features row, int stage, boolean within) {
        table().claim(termsOf(row), slots);
        sumLogits();
        double common = (clicksWithin[stage] + 0.5) / (clicks[stage] + 1);
        double kept = 1 - 1 / GAIN_CLICKS;
        gains[stage] =
                gains[stage] * kept - Logarithm.of(within ? common : 1 - common) - Logistic.loss(logits[stage], within);
        boolean helps = gains[stage] >= (featuresHelp(stage) ? LEAST_GAIN / 2 : LEAST_GAIN);
        helped = helps ? helped | 1 << stage : helped & ~(1 << stage);
        clicks[stage] = clicks[stage] * kept + 1;
        clicksWithin[stage] = clicksWithin[stage] * kept + (within ? 1 : 0);
        double spread = 0;
        for (int i = 0; i < terms.size(); i++) {
            spread += valueOf(i) * valueOf(i) * variance(i, stage);
        }
        double residual = Logistic.residual(logits[stage], within);
        // Where a sure forecast proves wrong, the curvature is too low a guide to the step.
        double curvature = Math.max(Logistic.curvature(residual), Math.abs(residual) / 4);
        for (int i = 0; i < terms.size(); i++) {
            double s = variance(i, stage);
            double reach = s * valueOf(i);
            double mean = Halves.first(slots.of(i).bits(stage)) - reach * residual / (1 + spread * curvature);
            s -= reach * reach * curvature / (1 + spread * curvature);
            slots.of(i).setBits(stage, Halves.of(mean, s + DRIFT * (PRIOR_VARIANCE - s), 0));
        }
    }

    private FeatureTable table() {
        table = table == null ? new FeatureTable(STAGES, MEMORY_BYTES) : table;
        return table;
    }

    private Features termsOf(Features row) {
        terms.clear();
        for (int i = 0, size = RowVariants.ownSize(row); i < size; i++) {
            if (!Tags.isLinear(row.tag(i))) {
                terms.add(row.key(i), 0, 1);
            }
        }
        scale = Math.sqrt(CATEGORIES_SHARE / Math.max(1, terms.size()));
        terms.add(Features.INTERCEPT_KEY, 0, 1);
        return terms;
    }

    private double valueOf(int term) {
        return term == terms.size() - 1 ? 1 : scale;
    }

    private double variance(int term, int stage) {
        double stored = Halves.second(slots.of(term).bits(stage));
        return stored > 0 ? stored : PRIOR_VARIANCE;
    }

    private void sumLogits() {
        Arrays.fill(logits, PRIOR_LOGIT);
        for (int i = 0; i < terms.size(); i++) {
            Slot slot = slots.of(i);
            double value = valueOf(i);
            for (int stage = 0; stage < STAGES; stage++) {
                logits[stage] += value * Halves.first(slot.bits(stage));
            }
        }
        for (int stage = 0; stage < STAGES; stage++) {
            logits[stage] = Math.max(-MAX_LOGIT, Math.min(MAX_LOGIT, logits[stage]));
        }
    }

    long bytes() {
        return table == null ? 0 : table.bytes();
    }

    void write(StateSink out) {
        out.putBoolean(table != null);
        if (table != null) {
            Stream.of(gains, clicks, clicksWithin).forEach(out::putDoubles);
            out.putLong(helped);
            table.write(out);
        }
    }

    void read(StateReader in) throws IOException {
        if (in.getBoolean()) {
            System.arraycopy(in.getDoubles(STAGES), 0, gains, 0, STAGES);
            in.getSums(clicks);
            in.getSums(clicksWithin);
            helped = in.getCount((1 << STAGES) - 1);
            table().read(in, SlotReader.of(STAGES, Halves::areFinite));
        }
    }
}
