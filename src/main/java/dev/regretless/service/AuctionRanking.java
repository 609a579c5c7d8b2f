package dev.regretless.service;

import static java.util.Objects.requireNonNull;

import dev.regretless.error.InvalidInputException;
import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.format.Auction;
import dev.regretless.format.RequestLimits;
import dev.regretless.learn.math.Logistic;
import dev.regretless.predict.AuctionScorer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Scores the candidates of an auction and puts them in the order that its request asks for. */
final class AuctionRanking {
    private AuctionRanking() {}

    static Prediction.Candidates rank(
            Auction auction, AuctionScorer scorer, RequestLimits limits, long version, boolean warm) {
        List<Object> ids = requireNonNull(auction.ids());
        double[] logits = new double[ids.size()];
        // Exploration changes a candidate's place, but not the probability that is reported for it.
        double[] scores = new double[ids.size()];
        double[] bids = auction.bids();
        var candidate = new Example();
        ExampleBatch.Cursor candidates = auction.candidates().cursor();
        for (int i = 0; candidates.next(candidate); i++) {
            try {
                logits[i] = scorer.logit(candidate.features());
            } catch (InvalidInputException e) {
                throw e.at("candidate", i + 1L);
            }
            double noisy = logits[i] + scorer.noise();
            scores[i] = bids.length == 0 ? noisy : bids[i] * Logistic.sigmoid(noisy);
            limits.checkFeatures(scorer.work());
        }
        int[] order = order(auction, scores);
        var orderedIds = new ArrayList<Object>(order.length);
        double[] probabilities = new double[order.length];
        for (int place = 0; place < order.length; place++) {
            orderedIds.add(ids.get(order[place]));
            probabilities[place] = Logistic.sigmoid(logits[order[place]]);
        }
        double[] values = new double[bids.length == 0 ? 0 : order.length];
        Arrays.setAll(values, place -> bids[order[place]] * probabilities[place]);
        return new Prediction.Candidates(orderedIds, probabilities, values, version, warm);
    }

    /** Returns the indexes of the candidates to answer with. Candidates that tie keep the request's order. */
    private static int[] order(Auction auction, double[] scores) {
        IntStream all = IntStream.range(0, scores.length);
        if (auction.top() == 0 && !auction.explore()) {
            return all.toArray();
        }
        return all.boxed()
                .sorted((a, b) -> Double.compare(scores[b], scores[a]))
                .limit(auction.top() == 0 ? scores.length : auction.top())
                .mapToInt(Integer::intValue)
                .toArray();
    }
}
