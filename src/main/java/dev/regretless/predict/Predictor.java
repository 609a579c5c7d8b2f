package dev.regretless.predict;

import static java.util.Objects.requireNonNull;

import dev.regretless.error.InvalidInputException;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureName;
import dev.regretless.feature.Features;
import dev.regretless.feature.Standardiser;
import dev.regretless.learn.Scorer;
import dev.regretless.learn.math.Logistic;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Predicts with the settings and the learner that were serving when it was made. It takes no lock and changes nothing
 * in the model, so any thread may use it. Its methods take a sorted row and overwrite it.
 */
public final class Predictor {
    private final ModelSettings settings;
    private final Scorer scorer;
    private final RowExpander expander;
    private final UndefinedLogits undefined;
    private final @Nullable Standardiser standardiser;

    /** What a feature adds to the logit. */
    public record Contribution(String field, String value, double share) {}

    /** The contributions, largest first, and the {@code bias} add up to the logit. */
    public record Explanation(double probability, double logit, double bias, List<Contribution> contributions) {}

    public Predictor(
            ModelSettings settings, Scorer scorer, @Nullable Standardiser standardiser, UndefinedLogits undefined) {
        this.settings = settings;
        this.scorer = scorer;
        this.expander = new RowExpander(settings.features());
        this.standardiser = standardiser;
        this.undefined = undefined;
    }

    public ModelSettings settings() {
        return settings;
    }

    public double logit(Features row) {
        return undefined.replace(scorer.logit(expander.expand(standardise(row))));
    }

    /** Scores the candidates that share a context, which need not be sorted. */
    public AuctionScorer sharing(Features context, FeatureHasher hasher, boolean explore) {
        if (explore && !settings.type().explores()) {
            throw new InvalidInputException("explore", "needs a learner with variances, which auto and bayes have");
        }
        return new AuctionScorer(this, context, hasher, explore);
    }

    Scorer scorer() {
        return scorer;
    }

    RowExpander expander() {
        return expander;
    }

    UndefinedLogits undefined() {
        return undefined;
    }

    Features standardise(Features row) {
        if (standardiser != null) {
            standardiser.apply(row);
        }
        return row;
    }

    /** Explains a row that was read with {@link Features#keepNames}. */
    public Explanation explain(Features row) {
        double logit = logit(row);
        double[] shares = scorer.explain(row);
        var byName = new LinkedHashMap<FeatureName, Double>();
        double bias = logit;
        for (int i = 0; i < row.size(); i++) {
            FeatureName name = requireNonNull(row.names()).get(row.key(i));
            if (name != null) {
                byName.merge(name, shares[i], Double::sum);
                bias -= shares[i];
            }
        }
        List<Contribution> contributions = byName.entrySet().stream()
                .map(it -> new Contribution(it.getKey().field(), it.getKey().value(), it.getValue() + 0.0))
                .sorted(Comparator.comparingDouble(contribution -> -Math.abs(contribution.share)))
                .toList();
        return new Explanation(Logistic.sigmoid(logit), logit, bias, contributions);
    }
}
