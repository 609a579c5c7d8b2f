package dev.regretless.cli.replay;

import dev.regretless.feature.Example;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.Tags;
import dev.regretless.input.InvalidInputException;
import dev.regretless.measure.DoublyRobust;
import dev.regretless.model.Model;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Judges the policy that always takes the model's best value of one field, the <em>action</em>. It chooses among the
 * values that the log has had so far, and leaves a row's other fields as they are.
 */
final class OwnChoices {
    private static final int MAX_ACTIONS = 1000;

    private final Model model;
    private final String field;
    private final int tag;
    private final DoublyRobust estimator = new DoublyRobust();

    /** Each action's features, by their hash. A number has two. */
    private final Map<Long, Features> actions = new LinkedHashMap<>();

    private final Features context = new Features();
    private final Features logged = new Features();
    private final Example tried = new Example();

    OwnChoices(Model model, String field) {
        this.model = model;
        this.field = field;
        this.tag = Field.tagOf(field);
    }

    /** Takes a labelled row that the model has not learned. One that lacks the field is passed over. */
    void add(Example row, double otherWeight, double propensity) {
        split(model.predictor().selected(row.features()));
        if (logged.size() == 0) {
            return;
        }
        // The row's own action is no choice until the next row, or the log would have a say in the policy.
        double best = -1;
        long chosen = 0;
        for (Map.Entry<Long, Features> action : actions.entrySet()) {
            tried.features().set(context);
            tried.features().addAll(action.getValue());
            double probability = model.score(tried);
            if (probability > best) {
                best = probability;
                chosen = action.getKey();
            }
        }
        if (!actions.isEmpty()) {
            estimator.add(row, otherWeight, best, chosen == logged.contentHash() ? 1 / propensity : 0);
        }
        actions.computeIfAbsent(logged.contentHash(), first -> logged.copy());
        if (actions.size() > MAX_ACTIONS) {
            throw new InvalidInputException(field, "has more values than the limit for --action, " + MAX_ACTIONS);
        }
    }

    private void split(Features row) {
        logged.clear();
        context.clear();
        context.setOffset(row.offset());
        context.setTime(row.time());
        for (int i = 0; i < row.size(); i++) {
            (Tags.field(row.tag(i)) == tag ? logged : context).add(row.key(i), row.tag(i), row.value(i));
        }
    }

    DoublyRobust.Estimate estimate() {
        if (actions.isEmpty()) {
            throw new InvalidInputException(field, "is no feature of any labelled row, so it cannot be the --action");
        }
        return estimator.estimate();
    }
}
