package dev.regretless.learn.auto;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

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
 * @param random 64 bits that are drawn from the number of the step
 */
record LearningStep(
        Labels labels,
        Tempering tempering,
        double offset,
        double score,
        Derivatives derivatives,
        double information,
        double dispersion,
        long random) {
    /** Returns the labels at their whole weight, as exempt features learn them. */
    Labels wholeLabels() {
        return labels.times(1 / tempering.share());
    }

    /** Returns a dither for {@link dev.regretless.table.Halves#of}. */
    long dither() {
        return random >>> Integer.SIZE;
    }

    /** Returns a number from 0 to 1 that is independent of {@link #uniform}. */
    double otherUniform() {
        return (double) dither() * 0x1p-32;
    }

    /** Returns a number from 0 to 1 that is independent of the dither. */
    double uniform() {
        return Integer.toUnsignedLong((int) random) * 0x1p-32;
    }

    /** Only steps of single examples are ever stored, and those have no tempering. */
    void write(StateSink out) {
        out.putDoubles(new double[] {labels.clicks(), labels.others(), offset, score, information, dispersion});
        out.putLong(random);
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
                in.getLong());
        StateReader.require(step.labels.weight() > 0, "a row of its open block has no weight");
        return step;
    }
}
