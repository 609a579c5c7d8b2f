package dev.regretless.model;

import dev.regretless.feature.Crosses;
import dev.regretless.feature.Features;
import dev.regretless.feature.Tags;
import dev.regretless.learn.Learner;
import dev.regretless.learn.LearnerType;

/** A learner with the crosses and the intercept that it adds to each row: the serving one, or a challenger's. */
final class Pipeline {
    /**
     * Rows are checked against the crosses that were serving when they were sent. Should other crosses make a row
     * larger than this, it is learned without them.
     */
    private static final int MAX_CROSSED = 200_000;

    private static final int INTERCEPT_TAG = Tags.of(Features.INTERCEPT_KEY, Tags.NUMERIC);

    private final LearnerType type;
    private final Learner learner;
    private final Crosses crosses;
    private final boolean intercept;
    private final Features input = new Features();

    Pipeline(ModelSettings settings, long memoryBytes) {
        this.type = settings.type();
        this.intercept = settings.features().intercept();
        this.learner = settings.learner().create(intercept, memoryBytes);
        this.crosses = new Crosses(settings.features().crosses());
    }

    LearnerType type() {
        return type;
    }

    Learner learner() {
        return learner;
    }

    /** Completes a sorted row in place. */
    Features expand(Features x) {
        return addIntercept(cross(x));
    }

    boolean hasCrosses() {
        return !crosses.isEmpty();
    }

    Features cross(Features x) {
        if (crosses.count(x) <= MAX_CROSSED) {
            crosses.append(x);
        }
        return x;
    }

    Features addIntercept(Features x) {
        if (intercept) {
            x.add(Features.INTERCEPT_KEY, INTERCEPT_TAG, 1);
        }
        return x;
    }

    /** Scores a row, learns it unless frozen, and returns the logit. For the writer alone. */
    double take(Features row, boolean click, double weight, boolean frozen) {
        input.set(row);
        expand(input);
        return frozen ? learner.logit(input) : learner.learn(input, click, weight);
    }

    /** What the learner was given by the last {@link #take}. */
    Features input() {
        return input;
    }
}
