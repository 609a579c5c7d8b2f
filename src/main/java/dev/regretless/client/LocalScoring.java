package dev.regretless.client;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.InputLimits;
import dev.regretless.follow.ModelCopy;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Refusal;
import dev.regretless.predict.AuctionScorer;
import dev.regretless.predict.HasherPool;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.Ranking;
import dev.regretless.predict.ServingState;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Scores with a copy of the model, by the service's own code. */
record LocalScoring(ModelCopy copy) implements Scoring {
    private interface Work<T> {
        T with(ServingState state, FeatureHasher hasher);
    }

    @Override
    public Prediction predict(Fields features) {
        return score((state, hasher) -> {
            var row = new Features();
            features.hash(hasher, row);
            if (copy.askedFields().wants(0)) {
                copy.askedFields().add(row, state, hasher);
            }
            return new Prediction(
                    null,
                    state.predictor().predict(row, hasher),
                    state.version(),
                    state.predictor().isWarm());
        });
    }

    @Override
    public List<Prediction> rank(Auction auction) {
        return score((state, hasher) -> {
            Predictor predictor = state.predictor();
            List<Candidate> candidates = auction.candidates();
            var context = new Features();
            auction.context().hash(hasher, context);
            var scorer = new AuctionScorer(state, context, hasher, candidates.size(), auction.explore());
            for (int i = 0; i < candidates.size(); i++) {
                scorer.add(candidates.get(i).features());
            }
            Ranking ranking = scorer.rank(auction.bids());
            if (!candidates.isEmpty() && copy.askedFields().wants(0)) {
                candidates
                        .get(ThreadLocalRandom.current().nextInt(candidates.size()))
                        .features()
                        .hash(hasher, context);
                copy.askedFields().add(context, state, hasher);
            }
            return new Ranked(candidates, ranking, auction.top(), state.version(), predictor.isWarm());
        });
    }

    private <T> T score(Work<T> work) {
        try (ServingState state = copy.acquire();
                HasherPool.Loan loan = state.predictor().hashers().borrow(InputLimits.DEFAULT)) {
            return work.with(state, loan.hasher());
        } catch (InvalidInputException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        } catch (Refusal e) {
            throw new RegretlessException(e.reason().status(), e.getMessage(), e);
        }
    }
}
