package dev.regretless.client;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.InputLimits;
import dev.regretless.follow.ModelCopy;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Refusal;
import dev.regretless.predict.AuctionPricer;
import dev.regretless.predict.HasherPool;
import dev.regretless.predict.Outcomes;
import dev.regretless.predict.ServingState;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Scores with a copy of the model, by the service's own code. {@code children} finds the models in the terms. */
record LocalScoring(ModelCopy copy, Asking asking, Function<String, ServingState> children) implements Scoring {
    private interface Work<T> {
        T with(ServingState state, Prediction.@Nullable Arm arm, Outcomes outcomes, FeatureHasher hasher);
    }

    @Override
    public Prediction predict(Fields features) {
        return score((state, arm, outcomes, hasher) -> {
            var row = new Features();
            features.hash(hasher, row);
            if (state.place() == 0 && copy.askedFields().wants(0)) {
                copy.askedFields().add(row, state, hasher);
            }
            Map<String, Outcome> forecasts = Outcome.byModel(outcomes.of(row, hasher));
            double probability = state.predictor().predict(row, hasher);
            return new Prediction(
                    null,
                    probability,
                    probability,
                    forecasts,
                    Double.NaN,
                    arm,
                    state.version(),
                    state.predictor().isWarm());
        });
    }

    @Override
    public List<Prediction> rank(Auction auction) {
        return score((state, arm, outcomes, hasher) -> {
            List<Candidate> candidates = auction.candidates();
            var context = new Features();
            auction.context().hash(hasher, context);
            var scorer = new AuctionPricer(
                    state, outcomes, context, hasher, candidates.size(), auction.explore() ? asking.width() : 0);
            for (int i = 0; i < candidates.size(); i++) {
                scorer.add(candidates.get(i).features());
            }
            AuctionPricer.Prices prices = scorer.price(auction.bids());
            if (!candidates.isEmpty()
                    && state.place() == 0
                    && copy.askedFields().wants(0)) {
                candidates
                        .get(ThreadLocalRandom.current().nextInt(candidates.size()))
                        .features()
                        .hash(hasher, context);
                copy.askedFields().add(context, state, hasher);
            }
            return new Ranked(candidates, prices, auction.top(), arm, state.version());
        });
    }

    private <T> T score(Work<T> work) {
        try (ServingState all = copy.acquire();
                var outcomes = Outcomes.of(copy.name(), asking.terms(), children)) {
            String arm = all.arms().nameOf(asking.arm());
            ServingState state = all.ofArm(arm);
            try (HasherPool.Loan loan = state.predictor().hashers().borrow(InputLimits.DEFAULT)) {
                return work.with(state, asking.answeredBy(arm), outcomes, loan.hasher());
            }
        } catch (InvalidInputException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        } catch (Refusal e) {
            throw new RegretlessException(e.reason().status(), e.getMessage(), e);
        }
    }
}
