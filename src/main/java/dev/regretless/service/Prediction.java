package dev.regretless.service;

import dev.regretless.predict.Outcomes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of a request for predictions. */
public sealed interface Prediction {
    /** The probabilities reflect at least the updates up to this version of the model. */
    long version();

    /** Whether the model has learned enough for them to be bid on. */
    boolean warm();

    /** The arm that scored, or null if the request named no unit or challenger. */
    default @Nullable String arm() {
        return null;
    }

    /** The probability of a single row, and what the models of outcomes that were asked for expect of it. */
    record Single(
            double probability,
            List<Outcomes.Forecast> outcomes,
            @Nullable String arm,
            long version,
            boolean warm) implements Prediction {}

    /** The probabilities of several rows, in the request's order. */
    record Batch(double[] probabilities, long version, boolean warm, List<String> warnings) implements Prediction {}

    /**
     * The candidates of an auction: best first if the request asked for a top or for exploration, and otherwise in the
     * request's order.
     *
     * @param ids each is a {@code String} or a {@code BigInteger}, as in the request
     * @param probabilities in the order of {@code ids}
     * @param values what each is expected to earn, or none if there were no bids
     * @param outcomes for each, the forecasts of the models that were asked for
     * @param propensity the chance that the first had of coming first, or NaN if the auction did not explore
     */
    record Candidates(
            List<Object> ids,
            double[] probabilities,
            double[] values,
            List<List<Outcomes.Forecast>> outcomes,
            double propensity,
            @Nullable String arm,
            long version,
            boolean warm)
            implements Prediction {}
}
