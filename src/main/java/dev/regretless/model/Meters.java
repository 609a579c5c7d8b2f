package dev.regretless.model;

import dev.regretless.feature.Example;
import dev.regretless.feature.Features;
import dev.regretless.learn.Learner;
import dev.regretless.learn.math.Logistic;
import dev.regretless.measure.Auc;
import dev.regretless.measure.RecentLosses;
import dev.regretless.measure.RegretMeter;
import dev.regretless.measure.Tally;
import org.jspecify.annotations.Nullable;

/** Everything that scores the serving learner. */
final class Meters {
    /** The bins of the AUC, the recent losses, and the small objects of a model. */
    private static final long FIXED_BYTES = 400_000;

    private final Tally tally = new Tally();
    private final Auc auc = new Auc();
    private final RecentLosses recent = new RecentLosses();
    private RegretMeter regret;

    Meters(Learner learner, int regretWindow) {
        regret = new RegretMeter(learner, regretWindow);
    }

    /**
     * Counts an example, and returns the probability that it was scored by: the served one, if that is known.
     *
     * @param learned what the learner has just learned, or null if the model is frozen
     */
    double add(Example row, double weight, double ownLogit, @Nullable Features learned, long version) {
        double z = ownLogit;
        double loss = Logistic.loss(z, row.click());
        recent.add(version, loss, weight);
        if (!Double.isNaN(row.served())) {
            z = Logistic.clamp(StrictMath.log(row.served() / (1 - row.served())));
            loss = Logistic.loss(z, row.click());
        }
        double p = Logistic.sigmoid(z);
        tally.add(p, loss, row.click(), weight);
        auc.add(z, row.click(), weight);
        if (learned != null) {
            regret.add(learned, z, p, loss, row.click(), weight);
        }
        return p;
    }

    /** Regret is over a learner's own input, so it starts again with a new learner. */
    void follow(Learner learner, int regretWindow) {
        regret = new RegretMeter(learner, regretWindow);
        regret.markPartial();
    }

    long bytes() {
        return FIXED_BYTES + regret.bytes();
    }

    Tally tally() {
        return tally;
    }

    Auc auc() {
        return auc;
    }

    RecentLosses recent() {
        return recent;
    }

    RegretMeter regret() {
        return regret;
    }
}
