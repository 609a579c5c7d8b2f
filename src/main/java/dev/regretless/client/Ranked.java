package dev.regretless.client;

import dev.regretless.predict.AuctionPricer;
import dev.regretless.predict.Ranking;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The result of an auction that was scored in this process. Most callers read only the first few, so the rest are
 * sorted, and each prediction is made, when they are asked for. It cannot be changed.
 */
final class Ranked extends AbstractList<Prediction> implements RandomAccess {
    private static final int FIRST_FEW = 5;

    private final List<Candidate> candidates;
    private final Ranking ranking;
    private final int size;
    private final Prediction.@Nullable Arm arm;
    private final long version;
    private final AuctionPricer.Prices prices;
    private final int[] first;
    private volatile int @Nullable [] all;

    Ranked(
            List<Candidate> candidates,
            AuctionPricer.Prices prices,
            int top,
            Prediction.@Nullable Arm arm,
            long version) {
        this.arm = arm;
        this.candidates = candidates;
        this.ranking = prices.ranking();
        this.size = Math.min(top, candidates.size());
        this.version = version;
        this.prices = prices;
        this.first = ranking.best(Math.min(top, FIRST_FEW));
    }

    @Override
    public Prediction get(int place) {
        int[] order = Objects.checkIndex(place, size) < first.length ? first : all;
        if (order == null) {
            order = ranking.best(size);
            all = order;
        }
        int chosen = order[place];
        return new Prediction(
                candidates.get(chosen),
                ranking.probability(chosen),
                ranking.value(chosen),
                Outcome.byModel(prices.forecasts().apply(chosen)),
                place == 0 ? ranking.propensity() : Double.NaN,
                arm,
                version,
                prices.warm());
    }

    @Override
    public int size() {
        return size;
    }
}
