package dev.regretless.service;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.RowBlock;
import dev.regretless.format.request.Auction;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.predict.AuctionScorer;
import dev.regretless.predict.Ranking;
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
        double[] bids = auction.bids();
        RowBlock candidates = auction.candidates();
        for (int i = 0; i < candidates.rows(); i++) {
            scorer.add(candidates.features(), candidates.start(i), candidates.end(i));
            limits.checkFeatures(scorer.work());
        }
        Ranking ranking = scorer.rank(bids);
        int[] order = auction.top() == 0 && !auction.explore()
                ? IntStream.range(0, ids.size()).toArray()
                : ranking.best(auction.top() == 0 ? ids.size() : auction.top());
        var orderedIds = new ArrayList<Object>(order.length);
        double[] probabilities = new double[order.length];
        for (int place = 0; place < order.length; place++) {
            orderedIds.add(ids.get(order[place]));
            probabilities[place] = ranking.probability(order[place]);
        }
        double[] values = new double[bids.length == 0 ? 0 : order.length];
        Arrays.setAll(values, place -> bids[order[place]] * probabilities[place]);
        return new Prediction.Candidates(orderedIds, probabilities, values, version, warm);
    }
}
