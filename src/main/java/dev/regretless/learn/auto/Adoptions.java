package dev.regretless.learn.auto;

import dev.regretless.feature.Tags;
import dev.regretless.learn.Interactions;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The pairs of fields that are in use, as crosses or for their recency, and what each has gained. Their terms are
 * ordinary features of the {@link LinearModel}.
 */
final class Adoptions {
    /** The Fisher information that a new pair gets before it is judged. */
    private static final double PROBATION = 1000;

    /** The {@link Gain#rate} below which a pair is dropped. */
    private static final double LEAST_RATE = 0.001;

    /** Each pair is measured on one step in eight, and its gain remembers twice as long as that of the factors. */
    private static final double MEASURED_AGEING = CrossSet.PLACES / 2.0;

    private final FieldIndex index;
    private final IntConsumer changed;
    private final Adoption[] records =
            Stream.generate(() -> new Adoption(0)).limit(CrossSet.PLACES).toArray(Adoption[]::new);

    private volatile CrossSet pairs = CrossSet.EMPTY;

    /** The record of the pair in one place. */
    private static final class Adoption {
        final long foundAt;
        final Gain gain = new Gain();
        double age;

        Adoption(long foundAt) {
            this.foundAt = foundAt;
        }
    }

    /** {@code changed} is told each place that gets or loses a pair. */
    Adoptions(FieldIndex index, IntConsumer changed) {
        this.index = index;
        this.changed = changed;
    }

    /** Any thread may ask. */
    CrossSet inUse() {
        return pairs;
    }

    /** Returns the place that a step measures. It may be empty. */
    static int measuredBy(LearningStep step) {
        return (int) (step.dither() % CrossSet.PLACES);
    }

    long foundAt(int place) {
        return records[place].foundAt;
    }

    /** Adds a step in which a pair's own part of the linear model's logit was {@code term}. */
    void measure(int place, double term, LearningStep step) {
        double logit = step.offset() + step.score();
        records[place].age += CrossSet.PLACES * step.information();
        records[place].gain.add(
                step.labels().lossSaved(logit - term, logit), term, step, step.derivatives(), MEASURED_AGEING);
    }

    /** Drops the worst pair if it does not pay, and adopts the best trial if there is room. Returns whether it did. */
    boolean review(Optional<? extends Trial> best, long examples) {
        boolean full = pairs.places().count() == CrossSet.PLACES;
        double least =
                full ? Math.max(LEAST_RATE, best.map(trial -> trial.rate() / 2).orElse(0.0)) : LEAST_RATE;
        pairs.places()
                .filter(place -> records[place].age > PROBATION && records[place].gain.rate() < least)
                .boxed()
                .min(Comparator.comparingDouble(place -> records[place].gain.rate()))
                .ifPresent(place -> use(pairs.without(place), place));
        OptionalInt free = IntStream.range(0, CrossSet.PLACES)
                .filter(place -> !pairs.has(place))
                .findFirst();
        if (best.isEmpty() || free.isEmpty()) {
            return false;
        }
        int first = index.tag(best.get().first()).orElseThrow();
        int second = index.tag(best.get().second()).orElseThrow();
        use(pairs.with(free.getAsInt(), first, second), free.getAsInt());
        records[free.getAsInt()] = new Adoption(examples);
        return true;
    }

    private void use(CrossSet others, int place) {
        pairs = others;
        changed.accept(place);
    }

    List<Interactions.Cross> describe() {
        return pairs.places()
                .mapToObj(place -> new Interactions.Cross(
                        Tags.field(pairs.side(2 * place)),
                        Tags.field(pairs.side(2 * place + 1)),
                        records[place].foundAt,
                        records[place].gain.perExample()))
                .sorted(Comparator.comparingDouble(cross -> -cross.gain()))
                .toList();
    }

    void write(StateSink out) {
        for (int place = 0; place < CrossSet.PLACES; place++) {
            if (writePlace(out, place)) {
                out.putLong(records[place].foundAt);
                out.putDouble(records[place].age);
                records[place].gain.write(out);
            }
        }
    }

    void read(StateReader in) throws IOException {
        for (int place = 0; place < CrossSet.PLACES; place++) {
            if (readPlace(in, place)) {
                records[place] = new Adoption(in.getLong());
                records[place].age = in.getSum();
                records[place].gain.read(in);
            }
        }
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

    /** Writes a place's pair, and returns whether it has one. */
    private boolean writePlace(StateSink out, int place) {
        out.putBoolean(pairs.has(place));
        if (pairs.has(place)) {
            out.putLong(pairs.side(2 * place));
            out.putLong(pairs.side(2 * place + 1));
        }
        return pairs.has(place);
    }

    private boolean readPlace(StateReader in, int place) throws IOException {
        if (in.getBoolean()) {
            pairs = pairs.with(place, (int) in.getLong(), (int) in.getLong());
        }
        return pairs.has(place);
    }
}
