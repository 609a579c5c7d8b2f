package dev.regretless.model;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureName;
import dev.regretless.feature.Features;
import dev.regretless.feature.InvalidInputException;
import dev.regretless.feature.Standardiser;
import dev.regretless.learn.Logistic;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Predicts with the learner that was serving when it was made. It takes no lock and changes nothing in the model. Its
 * methods take a sorted row and use it up.
 */
public final class Scorer {
    private final Pipeline pipeline;
    private final @Nullable Standardiser standardiser;

    /** What a feature adds to the logit. */
    public record Contribution(String field, String value, double share) {}

    /** The contributions, largest first, and the {@code bias} add up to the logit. */
    public record Explanation(double probability, double logit, double bias, List<Contribution> contributions) {}

    Scorer(Pipeline pipeline, @Nullable Standardiser standardiser) {
        this.pipeline = pipeline;
        this.standardiser = standardiser;
    }

    public double logit(Features row) {
        return pipeline.learner().logit(pipeline.expand(standardise(row)));
    }

    /** Scores the candidates that share a context, which need not be sorted. */
    public AuctionScorer sharing(Features context, FeatureHasher hasher, boolean explore) {
        if (explore && !pipeline.type().explores()) {
            throw new InvalidInputException("explore", "needs a learner with variances, which auto and bayes have");
        }
        return new AuctionScorer(this, pipeline, context, hasher, explore);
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
        double[] shares = pipeline.learner().explain(row);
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
