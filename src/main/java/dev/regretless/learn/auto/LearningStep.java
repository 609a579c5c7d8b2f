package dev.regretless.learn.auto;

/**
 * What all parts need to know about one learning step.
 *
 * @param offset the row's own offset plus the overall log-odds
 * @param score the linear model's logit minus the offset
 * @param information the Fisher information that its labels have at the overall rate. Gains and patience are measured
 *     against this, and not against what is left of it once rows are easy to predict.
 * @param dispersion see {@link Dispersion}
 * @param random 64 bits that are drawn from the number of the step
 */
record LearningStep(Labels labels, double offset, double score, double information, double dispersion, long random) {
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
}
