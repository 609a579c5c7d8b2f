package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.Tags;
import dev.regretless.learn.Interactions;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Adopts the crosses that the {@link PairSearch} finds, and drops those that stop paying. An adopted cross's terms are
 * ordinary features of the {@link LinearModel}.
 *
 * <p>Such a feature also takes on part of the effects of its two fields, which they would learn without it. So its gain
 * is measured on its share of the logit less the mean share of each of its two values.
 */
final class FoundCrosses {
    private static final int REVIEW_EVERY = 128;

    /** The Fisher information that a new cross gets before it is judged. */
    private static final double PROBATION = 1000;

    /** The {@link Gain#rate} below which a cross is dropped. */
    private static final double LEAST_RATE = 0.001;

    /** Each cross is measured on one step in eight, and its gain remembers twice as long as that of the factors. */
    private static final double MEASURED_AGEING = CrossSet.PLACES / 2.0;

    private static final double MEAN_PRIOR_WEIGHT = 1;

    private final LinearModel linear;
    private final MeanCache cache = new MeanCache();
    private final PairSearch search;
    private final Adoption[] adoptions =
            Stream.generate(() -> new Adoption(0)).limit(CrossSet.PLACES).toArray(Adoption[]::new);
    private volatile CrossSet crosses = CrossSet.EMPTY;
    private long steps;

    /** The record of the cross in one place. */
    private static final class Adoption {
        final long foundAt;
        final Gain gain = new Gain();
        double age;

        Adoption(long foundAt) {
            this.foundAt = foundAt;
        }
    }

    FoundCrosses(LinearModel linear) {
        this.linear = linear;
        this.search = new PairSearch(linear.index(), cache);
    }

    /** Any thread may ask. */
    CrossSet inUse() {
        return crosses;
    }

    /**
     * Adds a step whose row was just scored.
     *
     * @param logit the model's, with the factors
     */
    void observe(Features x, RowScorer scorer, LearningStep step, double logit) {
        search.observe(x, scorer.linearRow(), step, step.labels().at(logit));
        int place = (int) (step.dither() % CrossSet.PLACES);
        if (crosses.has(place)) {
            measure(place, x, scorer, step);
        }
    }

    private void measure(int place, Features x, RowScorer scorer, LearningStep step) {
        double logit = step.offset() + step.score();
        Derivatives d = step.labels().at(logit);
        double[] interaction = {0};
        scorer.forEachTerm(place, x.size(), (term, first, second) -> {
            double share = Logistic.clamp(linear.share(scorer.linearRow(), term));
            // Each value's mean is taken of what the other's leaves, which is one step of backfitting.
            long firstHash = Hashes.pair(adoptions[place].foundAt, x.key(first));
            long secondHash = Hashes.pair(adoptions[place].foundAt, x.key(second));
            double rest = share - cache.add(firstHash, share, 1, MEAN_PRIOR_WEIGHT, step.uniform());
            interaction[0] += rest - cache.add(secondHash, rest, 1, MEAN_PRIOR_WEIGHT, step.uniform());
        });
        Adoption adoption = adoptions[place];
        adoption.age += CrossSet.PLACES * step.information();
        adoption.gain.add(
                step.labels().lossSaved(logit - interaction[0], logit), interaction[0], step, d, MEASURED_AGEING);
    }

    /** Now and then adopts or drops a cross.  */
    void review(long examples) {
        if (++steps % REVIEW_EVERY != 0) {
            return;
        }
        Optional<PairTrial> best = search.best();
        boolean full = crosses.places().count() == CrossSet.PLACES;
        double least =
                full ? Math.max(LEAST_RATE, best.map(trial -> trial.rate() / 2).orElse(0.0)) : LEAST_RATE;
        crosses.places()
                .filter(place -> adoptions[place].age > PROBATION && adoptions[place].gain.rate() < least)
                .boxed()
                .min(Comparator.comparingDouble(place -> adoptions[place].gain.rate()))
                .ifPresent(place -> use(crosses.without(place), place));
        OptionalInt free = IntStream.range(0, CrossSet.PLACES)
                .filter(place -> !crosses.has(place))
                .findFirst();
        if (best.isPresent() && free.isPresent()) {
            PairTrial trial = best.get();
            FieldIndex index = linear.index();
            use(
                    crosses.with(
                            free.getAsInt(),
                            index.tag(trial.first).orElseThrow(),
                            index.tag(trial.second).orElseThrow()),
                    free.getAsInt());
            adoptions[free.getAsInt()] = new Adoption(examples);
            search.restartWithout(trial);
        }
        search.rotate(crosses);
        cache.growIfCrowded();
    }

    private void use(CrossSet changed, int place) {
        crosses = changed;
        linear.restartField(CrossSet.tagOf(place));
    }

    List<Interactions.Cross> describe() {
        return crosses.places()
                .mapToObj(place -> new Interactions.Cross(
                        Tags.field(crosses.side(2 * place)),
                        Tags.field(crosses.side(2 * place + 1)),
                        adoptions[place].foundAt,
                        adoptions[place].gain.perExample()))
                .sorted(Comparator.comparingDouble(cross -> -cross.gain()))
                .toList();
    }

    long bytes() {
        return (long) cache.size() * Long.BYTES;
    }

    void limit(long memoryBytes) {
        cache.limit(memoryBytes);
    }

    void write(StateSink out) {
        out.putLong(steps);
        for (int place = 0; place < CrossSet.PLACES; place++) {
            if (writePlace(out, place)) {
                out.putLong(adoptions[place].foundAt);
                out.putDouble(adoptions[place].age);
                adoptions[place].gain.write(out);
            }
        }
        search.write(out);
        cache.write(out);
    }

    void read(StateReader in) throws IOException {
        steps = in.getTotal();
        for (int place = 0; place < CrossSet.PLACES; place++) {
            if (readPlace(in, place)) {
                adoptions[place] = new Adoption(in.getLong());
                adoptions[place].age = in.getSum();
                adoptions[place].gain.read(in);
            }
        }
        search.read(in);
        cache.read(in);
    }

    void writeWeights(StateSink out) {
        for (int place = 0; place < CrossSet.PLACES; place++) {
            writePlace(out, place);
        }
    }

    void readWeights(StateReader in) throws IOException {
        for (int place = 0; place < CrossSet.PLACES; place++) {
            readPlace(in, place);
        }
    }

    /** Writes a place's cross, and returns whether it has one. */
    private boolean writePlace(StateSink out, int place) {
        out.putBoolean(crosses.has(place));
        if (crosses.has(place)) {
            out.putLong(crosses.side(2 * place));
            out.putLong(crosses.side(2 * place + 1));
        }
        return crosses.has(place);
    }

    private boolean readPlace(StateReader in, int place) throws IOException {
        if (in.getBoolean()) {
            crosses = crosses.with(place, (int) in.getLong(), (int) in.getLong());
        }
        return crosses.has(place);
    }
}
