package dev.regretless.predict;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The children of a model that one request is scored with. Close it when the request has been scored. */
public final class Outcomes implements AutoCloseable {
    private final BidTerms terms;
    private final List<ServingState> children = new ArrayList<>();

    /**
     * What one of them expects of a row.
     *
     * @param probability that of a conversion, given a click
     * @param meanValue that of a conversion, or NaN if the model has learned none
     */
    public record Forecast(String model, double probability, double meanValue, boolean warm) {}

    private Outcomes(BidTerms terms) {
        this.terms = terms;
    }

    /**
     * Acquires the models that some terms name.
     *
     * @throws InvalidInputException if one is no child of {@code parent}
     */
    public static Outcomes of(String parent, BidTerms terms, Function<String, ServingState> acquire) {
        var outcomes = new Outcomes(terms);
        try {
            for (String name : terms.with()) {
                ServingState child = acquire.apply(name);
                outcomes.children.add(child);
                if (!parent.equals(child.predictor().settings().parent())) {
                    throw new InvalidInputException(
                            "with", UserText.quote(name) + " does not have " + parent + " as its parent");
                }
            }
            return outcomes;
        } catch (RuntimeException e) {
            outcomes.close();
            throw e;
        }
    }

    BidTerms terms() {
        return terms;
    }

    List<ServingState> children() {
        return children;
    }

    /** Returns each one's forecast for a row that the parent's hasher has filled. It leaves the row as it is. */
    public List<Forecast> of(Features row, FeatureHasher hasher) {
        var forecasts = new ArrayList<Forecast>(children.size());
        for (ServingState child : children) {
            Predictor predictor = child.predictor();
            Features own = predictor.selected(row);
            predictor.finish(own, hasher);
            double meanValue = predictor.meanValue(own);
            forecasts.add(new Forecast(
                    terms.with().get(forecasts.size()), predictor.probability(own), meanValue, predictor.isWarm()));
        }
        return forecasts;
    }

    @Override
    public void close() {
        children.forEach(ServingState::close);
    }
}
