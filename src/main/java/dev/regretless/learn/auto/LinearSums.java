package dev.regretless.learn.auto;

import dev.regretless.learn.math.Logistic;

/**
 * What some features add to the base learners' logits and their variances, and through the blend's inputs for their
 * fields.
 */
class LinearSums {
    double gradient;
    double narrowMean;
    double narrowSpread;
    double wideMean;
    double wideSpread;
    double fieldTerms;

    /** Becomes the sum of two, of which it may be one. */
    final void setSum(LinearSums a, LinearSums b) {
        gradient = a.gradient + b.gradient;
        narrowMean = a.narrowMean + b.narrowMean;
        narrowSpread = a.narrowSpread + b.narrowSpread;
        wideMean = a.wideMean + b.wideMean;
        wideSpread = a.wideSpread + b.wideSpread;
        fieldTerms = a.fieldTerms + b.fieldTerms;
    }

    final void add(LinearSums other) {
        setSum(this, other);
    }

    /** Returns the logit minus its offset. The base learners' logits are all higher by {@code lag}. */
    final double score(double[] blend, double lag) {
        return blend[Inputs.GRADIENT] * (gradient + lag)
                + blend[Inputs.NARROW] * (narrowMean * Logistic.moderation(narrowSpread) + lag)
                + blend[Inputs.WIDE] * (wideMean * Logistic.moderation(wideSpread) + lag)
                + blend[Inputs.UNMODERATED] * (narrowMean + lag)
                + fieldTerms;
    }
}
