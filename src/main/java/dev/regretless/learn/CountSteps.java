package dev.regretless.learn;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.learn.math.Logistic;

/**
 * Learns a row of counts with a learner that takes one label at a time.
 *
 * <p>Two heavy steps, one for each label, would leave the learner near whichever label came last. So the showings are
 * drawn as from an urn, without replacement. A draw takes one showing, or as many of a well-predicted label as give a
 * gradient of {@link #GRADIENT}. The order is pseudo-random, because a learner that adapts would pick up a regular one
 * and predict the next label from the last.
 *
 * <p>What is left after {@link #MAX_DRAWS} is not learned. That bounds the time, and means that a row counts for at
 * most about 50 clicks.
 */
final class CountSteps {
    private static final double GRADIENT = 0.25;
    private static final int MAX_DRAWS = 256;

    /** Keeps a huge row of one label from making the learner so certain that it hardly moves again. */
    private static final double MAX_WEIGHT = 1000;

    private CountSteps() {}

    static double learn(Learner learner, Features x, double clicks, double others) {
        double before = learner.logit(x);
        double z = Logistic.clamp(before);
        // The logit is part of the seed so that a row which is sent again is drawn in another order.
        long seed = Hashes.pair(Double.doubleToLongBits(z), Double.doubleToLongBits(clicks - others));
        double clicksLeft = clicks;
        double othersLeft = others;
        for (int draw = 0; draw < MAX_DRAWS && clicksLeft + othersLeft > 0; draw++) {
            double clickWeight = weightOfDraw(z, true, clicksLeft);
            double otherWeight = weightOfDraw(z, false, othersLeft);
            double clickDraws = clicksLeft > 0 ? clicksLeft / clickWeight : 0;
            double otherDraws = othersLeft > 0 ? othersLeft / otherWeight : 0;
            double uniform = (double) (Hashes.pair(seed, draw) >>> 11) * 0x1p-53;
            boolean click = uniform < clickDraws / (clickDraws + otherDraws);
            z = Logistic.clamp(learner.learn(x, click, click ? clickWeight : otherWeight));
            clicksLeft -= click ? clickWeight : 0;
            othersLeft -= click ? 0 : otherWeight;
        }
        return before;
    }

    private static double weightOfDraw(double z, boolean click, double left) {
        double weight = Math.max(1, GRADIENT / Math.abs(Logistic.residual(z, click)));
        return Math.min(left, Math.min(weight, MAX_WEIGHT));
    }
}
