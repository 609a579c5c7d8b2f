package dev.regretless.model;

import dev.regretless.feature.Example;
import dev.regretless.feature.Features;
import dev.regretless.feature.FieldNames;
import dev.regretless.learn.Learner;
import dev.regretless.predict.Evidence;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.RowExpander;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A learner with the crosses and the intercept that it adds to each row: the serving one, or a challenger's. */
final class Pipeline {
    private final Learner learner;
    private final RowExpander expander;
    private final List<List<String>> crosses;
    private final Evidence evidence = new Evidence();
    private final Features input = new Features();

    Pipeline(ModelSettings settings, long memoryBytes) {
        this.learner = settings.learner().create(settings.features().intercept(), memoryBytes);
        this.expander = new RowExpander(settings.features());
        this.crosses = settings.features().crosses();
    }

    Learner learner() {
        return learner;
    }

    Evidence evidence() {
        return evidence;
    }

    /**
     * Scores a row, learns it unless frozen, and returns the logit. For the writer alone.
     *
     * @param otherWeight the weight of one non-click
     */
    double take(Example row, double otherWeight, boolean frozen) {
        input.set(row.features());
        expander.expand(input);
        if (frozen) {
            return learner.logit(input);
        }
        double others = row.others() * otherWeight;
        evidence.add(row.clicks(), others);
        return row.hasCounts()
                ? learner.learnCounts(input, row.clicks() * row.weight(), others)
                : learner.learn(input, row.click(), row.click() ? row.weight() : otherWeight);
    }

    /** Returns null if the learner does not look for interactions. */
    @Nullable
    NamedInteractions interactions(FieldNames names) {
        return learner.interactions()
                .map(found -> new NamedInteractions(found, names, crosses))
                .orElse(null);
    }

    /** What the learner was given by the last {@link #take}. */
    Features input() {
        return input;
    }
}
