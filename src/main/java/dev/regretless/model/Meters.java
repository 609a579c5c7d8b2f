package dev.regretless.model;

import dev.regretless.feature.Example;
import dev.regretless.feature.Features;
import dev.regretless.learn.Learner;
import dev.regretless.learn.math.Logistic;
import dev.regretless.measure.LabelOrder;
import dev.regretless.measure.RecentLosses;
import dev.regretless.measure.ScoreHistogram;
import dev.regretless.measure.Tally;
import dev.regretless.measure.field.FieldProfile;
import dev.regretless.measure.regret.RegretMeter;

/** Everything that scores the serving learner. */
final class Meters {
    /** The histogram of scores, the recent losses, and the small objects of a model. */
    private static final long FIXED_BYTES = 400_000;

    private final Tally tally = new Tally();
    private final ScoreHistogram scores = new ScoreHistogram();
    private final RecentLosses recent = new RecentLosses();
    private final LabelOrder labelOrder = new LabelOrder();
    private final FieldProfile fields = new FieldProfile();
    private RegretMeter regret;

    Meters(Learner learner, int regretWindow) {
        regret = new RegretMeter(learner, regretWindow);
    }

    /** The logit by which a row is judged: the served one if that is known, or else the learner's own. */
    static double judgedLogit(Example row, double ownLogit) {
        return Double.isNaN(row.served())
                ? ownLogit
                : Logistic.clamp(StrictMath.log(row.served() / (1 - row.served())));
    }

    /**
     * Counts a row's examples, and returns the probability that they were judged by.
     *
     * @param otherWeight the weight of one non-click
     */
    double add(Example row, double otherWeight, double ownLogit, double z, long version) {
        double clicks = row.clicks() * row.weight();
        double others = row.others() * otherWeight;
        double clickLoss = row.clicks() > 0 ? Logistic.loss(ownLogit, true) : 0;
        double otherLoss = row.others() > 0 ? Logistic.loss(ownLogit, false) : 0;
        double weight = clicks + others;
        recent.add(version, clicks / weight * clickLoss + others / weight * otherLoss, weight, row.impressions());
        if (z != ownLogit) {
            clickLoss = row.clicks() > 0 ? Logistic.loss(z, true) : 0;
            otherLoss = row.others() > 0 ? Logistic.loss(z, false) : 0;
        }
        double p = Logistic.sigmoid(z);
        tally.add(row, otherWeight, p, clickLoss, otherLoss);
        scores.add(row, otherWeight, z);
        return p;
    }

    /** Counts a row that the learner has just learned as {@code input}, and whose regret is that of the logit z. */
    void addLearned(Example row, double otherWeight, double z, Features input) {
        labelOrder.add(row);
        double p = Logistic.sigmoid(z);
        if (row.clicks() > 0) {
            regret.add(input, z, p, Logistic.loss(z, true), true, row.clicks() * row.weight(), row.impressions());
        }
        if (row.others() > 0) {
            regret.add(
                    input,
                    z,
                    p,
                    Logistic.loss(z, false),
                    false,
                    row.others() * otherWeight,
                    row.click() ? 0 : row.impressions());
        }
        if (row.hasCounts()) {
            // All its examples were scored before any was learned, which the theorems do not allow for.
            regret.markDelayed();
        }
    }

    /** Regret is over a learner's own input, so it starts again with a new learner. */
    void measure(Learner learner, int regretWindow) {
        regret = new RegretMeter(learner, regretWindow);
        regret.markPartial();
    }

    long bytes() {
        return FIXED_BYTES + regret.bytes() + fields.bytes();
    }

    Tally tally() {
        return tally;
    }

    ScoreHistogram scores() {
        return scores;
    }

    RecentLosses recent() {
        return recent;
    }

    LabelOrder labelOrder() {
        return labelOrder;
    }

    FieldProfile fields() {
        return fields;
    }

    RegretMeter regret() {
        return regret;
    }
}
