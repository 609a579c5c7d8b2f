package dev.regretless.learn.auto;

import dev.regretless.feature.Hashes;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What all parts need to know about one learning step. All of it is as of the time when the row was scored.
 *
 * @param labels the row's labels, scaled by the share of the {@code tempering}
 * @param offset the row's own offset plus the overall log-odds
 * @param score the linear model's logit minus the offset
 * @param derivatives those of the labels at the linear model's logit
 * @param information the Fisher information that its labels have at the overall rate. Gains and patience are measured
 *     against this, and not against what is left of it once rows are easy to predict.
 * @param dispersion see {@link Dispersion}
 * @param standsFor 1, or for a {@link #thinned} step the number that it was sampled from
 * @param number how many steps the model has taken, with this one
 */
record LearningStep(
        Labels labels,
        Tempering tempering,
        double offset,
        double score,
        Derivatives derivatives,
        double information,
        double dispersion,
        double standsFor,
        long number) {
    /** A step whose gradient is this large is never thinned out. */
    private static final double SURPRISING = 1.0 / 16;

    /** Nor are the first so many. Then the least chance of staying falls with the model's age, to a floor. */
    private static final double YOUTH = 100_000;

    private static final double LEAST_SHARE = 1.0 / 16;

    /**
     * Returns the step for the parts that only weigh or search, or null if they may pass over it. Where clicks are
     * rare, most rows tell them next to nothing. So a row stays with a chance in proportion to its gradient, and with
     * the inverse weight (Fithian and Hastie 2014).
     */
    @Nullable
    LearningStep thinned() {
        double share =
                Math.max(LEAST_SHARE, Math.max(YOUTH / (double) number, Math.abs(derivatives.gradient()) / SURPRISING));
        if (share >= 1 || labels.counted()) {
            return this;
        } else if ((double) (Hashes.pair(number, 1) >>> Integer.SIZE) * 0x1p-32 >= share) {
            return null;
        }
        double weight = 1 / share;
        return new LearningStep(
                labels.times(weight),
                tempering,
                offset,
                score,
                derivatives.times(weight),
                information * weight,
                dispersion,
                weight,
                number);
    }

    /** Returns the labels at their whole weight, as exempt features learn them. */
    Labels wholeLabels() {
        return labels.times(1 / tempering.share());
    }

    private long random() {
        return Hashes.pair(number, 0);
    }

    /** Returns a dither for {@link dev.regretless.table.Halves#of}. */
    long dither() {
        return random() >>> Integer.SIZE;
    }

    /** Returns a number from 0 to 1 that is independent of {@link #uniform}. */
    double otherUniform() {
        return (double) dither() * 0x1p-32;
    }

    /** Returns a number from 0 to 1 that is independent of the dither. */
    double uniform() {
        return Integer.toUnsignedLong((int) random()) * 0x1p-32;
    }

    /** Only steps of single examples are ever stored, and those have no tempering. */
    void write(StateSink out) {
        out.putDoubles(new double[] {labels.clicks(), labels.others(), offset, score, information, dispersion});
        out.putLong(number);
    }

    static LearningStep read(StateReader in) throws IOException {
        var labels = new Labels(in.getSum(), in.getSum(), false);
        double offset = in.getDouble();
        double score = in.getDouble();
        var step = new LearningStep(
                labels,
                Tempering.NONE,
                offset,
                score,
                labels.at(offset + score),
                in.getSum(),
                in.getSum(),
                1,
                in.getTotal());
        StateReader.require(step.labels.weight() > 0, "a row of its open block has no weight");
        return step;
    }
}
