package dev.regretless.service;

import dev.regretless.format.request.Auction;
import dev.regretless.predict.AuctionScorer;
import dev.regretless.predict.Ranking;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Puts the candidates of an auction in the order that its request asks for. */
final class AuctionRanking {
    private AuctionRanking() {}

    static Prediction.Candidates rank(
            Auction auction, List<Object> ids, double[] bids, AuctionScorer scorer, long version, boolean warm) {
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
