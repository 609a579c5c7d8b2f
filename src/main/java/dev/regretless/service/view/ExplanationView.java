package dev.regretless.service.view;

import dev.regretless.predict.Predictor;
import java.util.List;

/** Why a row got its probability. The contributions, largest first, and the {@code bias} add up to the logit. */
public record ExplanationView(double probability, double logit, double bias, List<Contribution> contributions) {
    /** What one feature adds to the logit. */
    public record Contribution(String field, String value, double share) {}

    public static ExplanationView of(Predictor.Explanation explanation) {
        return new ExplanationView(
                explanation.probability(),
                explanation.logit(),
                explanation.bias(),
                explanation.contributions().stream()
                        .map(it -> new Contribution(it.field(), it.value(), it.share()))
                        .toList());
    }
}
