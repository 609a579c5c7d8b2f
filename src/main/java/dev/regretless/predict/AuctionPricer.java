package dev.regretless.predict;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;

/** Scores one auction with a model and the {@link Outcomes} that were asked for, each by an {@link AuctionScorer}. */
public final class AuctionPricer {
    private final AuctionScorer clicks;
    private final AuctionScorer[] children;
    private final Outcomes outcomes;
    private final boolean warm;
    private final double width;

    /**
     * The result, which needs none of the models any more.
     *
     * @param warm whether all that the ranking rests on is known well enough to bid on
     * @param forecasts for a candidate, one from each model of outcomes
     */
    public record Prices(Ranking ranking, boolean warm, IntFunction<List<Outcomes.Forecast>> forecasts) {}

    /** Takes what {@link AuctionScorer} does, and what scales the width of {@link Exploration}, which is 0 for none. */
    public AuctionPricer(
            ServingState state,
            Outcomes outcomes,
            Features context,
            FeatureHasher hasher,
            int candidates,
            double width) {
        this.width = width;
        this.warm = state.predictor().isWarm();
        this.outcomes = outcomes;
        this.clicks = new AuctionScorer(state, context, hasher, candidates, width > 0);
        this.children = new AuctionScorer[outcomes.children().size()];
        Arrays.setAll(children, at -> clicks.forOutcome(outcomes.children().get(at), at + 1));
    }

    /** Takes the next candidate, whose own features are a range of {@code x}, in any order. */
    public void add(Features x, int from, int to) {
        clicks.add(x, from, to);
        for (AuctionScorer child : children) {
            child.add(x, from, to);
        }
    }

    /** Takes the next candidate. */
    public void add(KeptCandidate candidate) {
        clicks.add(candidate);
        for (AuctionScorer child : children) {
            child.add(candidate);
        }
    }

    /** See {@link AuctionScorer#work}. */
    public long work() {
        long work = clicks.work();
        for (AuctionScorer child : children) {
            work += child.work();
        }
        return work;
    }

    /** Returns the prices, once every candidate has been added. There is a bid for each, or none. */
    public Prices price(double[] bids) {
        Ranking ranking = clicks.rank(bids);
        BidTerms terms = outcomes.terms();
        boolean allWarm = warm;
        var forecasters = new ArrayList<IntFunction<Outcomes.Forecast>>(children.length);
        for (int at = 0; at < children.length; at++) {
            String name = terms.with().get(at);
            Predictor predictor = outcomes.children().get(at).predictor();
            Ranking own = children[at].rank(new double[0]);
            IntToDoubleFunction values = children[at].meanValues();
            boolean ownWarm = predictor.isWarm();
            forecasters.add(i -> new Outcomes.Forecast(name, own.probability(i), values.applyAsDouble(i), ownWarm));
            if (name.equals(terms.per())) {
                ranking = ranking.per(own, values, terms);
                allWarm &= ownWarm && !(terms.perValue() && predictor.values() == null);
            }
        }
        return new Prices(
                width > 0 ? ranking.explored(width, ThreadLocalRandom.current()) : ranking,
                allWarm,
                i -> forecasters.isEmpty()
                        ? List.of()
                        : forecasters.stream().map(it -> it.apply(i)).toList());
    }
}
