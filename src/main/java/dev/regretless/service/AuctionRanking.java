package dev.regretless.service;

import dev.regretless.format.request.Auction;
import dev.regretless.predict.AuctionPricer;
import dev.regretless.predict.Outcomes;
import dev.regretless.predict.Ranking;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts the candidates of an auction in the order that its request asks for. */
final class AuctionRanking {
    private AuctionRanking() {}

    static Prediction.Candidates rank(
            Auction auction,
            List<Object> ids,
            double[] bids,
            AuctionPricer pricer,
            @Nullable String arm,
            long version) {
        AuctionPricer.Prices prices = pricer.price(bids);
        Ranking ranking = prices.ranking();
        int[] order = auction.top() == 0 && auction.width() == 0
                ? IntStream.range(0, ids.size()).toArray()
                : ranking.best(auction.top() == 0 ? ids.size() : auction.top());
        var orderedIds = new ArrayList<Object>(order.length);
        var outcomes = new ArrayList<List<Outcomes.Forecast>>(order.length);
        double[] probabilities = new double[order.length];
        for (int place = 0; place < order.length; place++) {
            orderedIds.add(ids.get(order[place]));
            outcomes.add(prices.forecasts().apply(order[place]));
            probabilities[place] = ranking.probability(order[place]);
        }
        double[] values = new double[bids.length == 0 ? 0 : order.length];
        Arrays.setAll(values, place -> ranking.value(order[place]));
        return new Prediction.Candidates(
                orderedIds, probabilities, values, outcomes, ranking.propensity(), arm, version, prices.warm());
    }
}
