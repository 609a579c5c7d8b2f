package dev.regretless.predict;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which models of outcomes a prediction asks for, and what its bids are for.
 *
 * @param with the names of children of the model
 * @param per the one of those whose conversion a bid is for, or null if it is for a click
 * @param perValue whether a bid is for each unit of that conversion's value
 */
public record BidTerms(List<String> with, @Nullable String per, boolean perValue) {
    public static final BidTerms CLICKS = new BidTerms(List.of(), null, false);
    public static final int MAX_MODELS = 8;

    /** @throws InvalidInputException if they do not go together */
    public BidTerms {
        if (with.size() > MAX_MODELS || (with.size() > 1 && Set.copyOf(with).size() < with.size())) {
            throw new InvalidInputException("with", "must name at most " + MAX_MODELS + " models, each once");
        } else if (per != null && !with.contains(per)) {
            throw new InvalidInputException("per", UserText.quote(per) + " must be one of the models in 'with'");
        } else if (perValue && per == null) {
            throw new InvalidInputException("perValue", "goes with 'per'");
        }
    }

    /**
     * Returns what a bid of 1 earns for a click, from the forecast of the model that it is {@code per}. A value that is
     * not known yet is worth nothing.
     */
    public double worthOf(double probability, double meanValue) {
        return probability * (!perValue ? 1 : Double.isNaN(meanValue) ? 0 : meanValue);
    }
}
