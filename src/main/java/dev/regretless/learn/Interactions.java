package dev.regretless.learn;

import java.util.List;

/**
 * What a learner has found by itself. Fields are given as {@link dev.regretless.feature.Tags#field} gives them. A gain
 * is the log loss for each recent example that would be added if the term were left out of the logit.
 *
 * @param crosses those that are in use, the largest gain first
 */
public record Interactions(List<Cross> crosses, Factors factors, Recency recency) {
    /**
     * A pair of fields whose values are learned together.
     *
     * @param foundAt the number of examples that the learner had learned when it adopted the cross
     */
    public record Cross(int firstField, int secondField, long foundAt, double gain) {}

    /** The latent factors.
     *
     * @param active whether they are part of predictions
     * @param features how many features have factors
     * @param fields those that take part, the most important first
     */
    public record Factors(boolean active, int rank, long features, List<Integer> fields, double gain) {}

    /**
     * How lately and how often values were seen.
     *
     * @param tracks those that are in use, the largest gain first. A single field is paired with itself.
     * @param histories how many values and pairs of values are remembered, those of the search among them
     */
    public record Recency(List<Cross> tracks, long histories) {
        public double gain() {
            return tracks.stream().mapToDouble(Cross::gain).sum();
        }
    }
}
