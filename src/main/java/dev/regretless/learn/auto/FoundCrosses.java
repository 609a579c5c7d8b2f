package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.learn.Interactions;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Adopts the crosses that the {@link PairSearch} finds, and drops those that stop paying. An adopted cross's terms are
 * ordinary features of the {@link LinearModel}.
 *
 * <p>Such a feature also takes on part of the effects of its two fields, which they would learn without it. So its gain
 * is measured on its share of the logit less the mean share of each of its two values.
 */
final class FoundCrosses {
    private static final int REVIEW_EVERY = 128;

    private static final double MEAN_PRIOR_WEIGHT = 1;

    private final MeanCache cache = new MeanCache();
    private final PairSearch search;

    private final Adoptions adoptions;
    private long steps;

    FoundCrosses(LinearModel linear) {
        this.adoptions = new Adoptions(linear.index(), place -> linear.restartField(CrossSet.tagOf(place)));
        this.search = new PairSearch(linear.index(), cache);
    }

    /** Any thread may ask. */
    CrossSet inUse() {
        return adoptions.inUse();
    }

    /**
     * Adds a step whose row was just scored.
     *
     * @param d the derivatives at the model's logit, with the factors
     */
    void observe(Features x, RowScorer scorer, LearningStep step, Derivatives d) {
        LearningStep thinned = step.thinned();
        if (thinned != null) {
            search.observe(x, scorer.linearRow(), thinned, d.times(thinned.standsFor()));
        }
        int place = Adoptions.measuredBy(step);
        if (inUse().has(place)) {
            measure(place, x, scorer, step);
        }
    }

    private void measure(int place, Features x, RowScorer scorer, LearningStep step) {

        double[] interaction = {0};
        scorer.forEachTerm(place, x.size(), (term, first, second) -> {
            double share = Logistic.clamp(scorer.linearRow().share(term));
            // Each value's mean is taken of what the other's leaves, which is one step of backfitting.
            long firstHash = Hashes.pair(adoptions.foundAt(place), x.key(first));
            long secondHash = Hashes.pair(adoptions.foundAt(place), x.key(second));
            double rest = share - cache.add(firstHash, share, 1, MEAN_PRIOR_WEIGHT, step.uniform());
            interaction[0] += rest - cache.add(secondHash, rest, 1, MEAN_PRIOR_WEIGHT, step.uniform());
        });
        adoptions.measure(place, interaction[0], step);
    }

    /** Now and then adopts or drops a cross.  */
    void review(long examples) {
        if (++steps % REVIEW_EVERY != 0) {
            return;
        }
        Optional<PairTrial> best = search.best();
        if (adoptions.review(best, examples)) {
            search.restartWithout(best.orElseThrow());
        }
        search.rotate(inUse());
        cache.growIfCrowded();
    }

    List<Interactions.Cross> describe() {
        return adoptions.describe();
    }

    long bytes() {
        return (long) cache.size() * Long.BYTES;
    }

    void limit(long memoryBytes) {
        cache.limit(memoryBytes);
    }

    void write(StateSink out) {
        out.putLong(steps);
        adoptions.write(out);
        search.write(out);
        cache.write(out);
    }

    void read(StateReader in) throws IOException {
        steps = in.getTotal();
        adoptions.read(in);
        search.read(in);
        cache.read(in);
    }

    void writeWeights(StateSink out) {
        adoptions.writeWeights(out);
    }

    void readWeights(StateReader in) throws IOException {
        adoptions.readWeights(in);
    }
}
