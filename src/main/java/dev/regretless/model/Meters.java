package dev.regretless.model;

import dev.regretless.feature.Example;
import dev.regretless.feature.Features;
import dev.regretless.learn.Learner;
import dev.regretless.measure.LabelOrder;
import dev.regretless.measure.RecentLosses;
import dev.regretless.measure.Score;
import dev.regretless.measure.ScoreHistogram;
import dev.regretless.measure.Tally;
import dev.regretless.measure.field.FieldProfile;
import dev.regretless.measure.regret.RegretMeter;

/** Everything that scores the serving learner. */
final class Meters {
    /** The histogram of scores, the recent losses, the blocks of rows, and the small objects of a model. */
    private static final long FIXED_BYTES = 490_000;

    private final Tally tally = new Tally();
    private final ScoreHistogram scores = new ScoreHistogram();
    private final RecentLosses recent = new RecentLosses();
    private final LabelOrder labelOrder = new LabelOrder();
    private final FieldProfile fields = new FieldProfile();
    private RegretMeter regret;

    Meters(Learner learner, int regretWindow) {
        regret = new RegretMeter(learner, regretWindow);
    }

    /** Counts the examples of a row that has been scored. */
    void add(LabelledBlock.Row row) {
        Example example = row.example;
        double clicks = example.clicks() * example.weight();
        double others = example.others() * row.otherWeight;
        double weight = clicks + others;
        double loss = clicks / weight * row.own.loss(true) + others / weight * row.own.loss(false);
        recent.add(row.key, loss, weight, example.impressions());
        tally.add(example, row.otherWeight, row.judged);
        scores.add(example, row.otherWeight, row.judged.logit());
    }

    /** Counts a row that the learner has just learned as {@code input}, and whose regret is that of the score. */
    void addLearned(Example row, double otherWeight, Score score, Features input) {
        labelOrder.add(row);
        if (row.clicks() > 0) {
            regret.add(input, score, true, row.clicks() * row.weight(), row.impressions());
        }
        if (row.others() > 0) {
            regret.add(input, score, false, row.others() * otherWeight, row.click() ? 0 : row.impressions());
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
