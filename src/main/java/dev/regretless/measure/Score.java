package dev.regretless.measure;

import dev.regretless.learn.math.Exponential;
import dev.regretless.learn.math.Logarithm;
import dev.regretless.learn.math.Logistic;

/**
 * A logit with all that the meters take from it, so that each figure is worked out once for a row.
 *
 * @param leastLoss the log loss of the likelier label
 */
public record Score(double logit, double probability, double leastLoss) {
    private static final double LEAST = Logistic.sigmoid(-Logistic.MAX_LOGIT);

    public static Score of(double logit) {
        double oddsAgainst = Exponential.of(-logit);
        return new Score(logit, 1 / (1 + oddsAgainst), Logistic.logOnePlus(logit < 0 ? 1 / oddsAgainst : oddsAgainst));
    }

    /** No probability counts as exactly 0 or 1, so that every loss is finite. */
    public static Score ofProbability(double probability) {
        double p = probability < LEAST ? LEAST : probability > 1 - LEAST ? 1 - LEAST : probability;
        double clickLoss = -Logarithm.of(p);
        double otherLoss = -Logarithm.of(1 - p);
        return new Score(otherLoss - clickLoss, p, p < 0.5 ? otherLoss : clickLoss);
    }

    /** The log loss in nats. */
    public double loss(boolean click) {
        return Math.max(0, click ? -logit : logit) + leastLoss;
    }
}
