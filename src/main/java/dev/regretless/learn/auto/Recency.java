package dev.regretless.learn.auto;

import dev.regretless.feature.Example;
import dev.regretless.feature.Features;
import dev.regretless.learn.Interactions;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Slots;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How old a value is, and how often and how lately it was seen. A <em>track</em> is a field, or a pair of fields, whose
 * values each have a {@link History}. The {@link TrackSearch} finds the tracks that pay, and {@link RecencyTerms} adds
 * their bins to a row. Only rows that have a time are remembered.
 */
final class Recency {
    private static final int REVIEW_EVERY = 512;
    private static final double MEAN_FADING = 1.0 / 256;

    private final LinearModel linear;
    private final FeatureTable table = new FeatureTable(History.WORDS, 0);
    private final RecencyClock clock = new RecencyClock();
    private final TrackSearch search;
    private final Adoptions adoptions;
    private final Slots slots = new Slots();

    /** For each place, the recent mean of its terms' share of the logit, which the other features would take on. */
    private final double[] meanShares = new double[CrossSet.PLACES];

    private RecencyTerms tracked = new RecencyTerms(table, CrossSet.EMPTY);
    private long steps;

    Recency(LinearModel linear) {
        this.linear = linear;
        this.search = new TrackSearch(linear.index());
        this.adoptions = new Adoptions(linear.index(), this::restartPlace);
    }

    private void restartPlace(int place) {
        meanShares[place] = 0;
        IntStream.range(0, History.ASPECTS).forEach(aspect -> linear.restartField(RecencyTerms.tagOf(place, aspect)));
    }

    FeatureTable table() {
        return table;
    }

    RecencyClock clock() {
        return clock;
    }

    /** Any thread may ask. */
    CrossSet inUse() {
        return adoptions.inUse();
    }

    /** Notes that a row has been shown. Its label comes later. */
    void show(Features x) {
        clock.show(x.time());
        Features keys = keysInUse(x);
        search.addKeys(x, inUse(), keys);
        table.claim(keys, slots);
        for (int i = 0; i < keys.size(); i++) {
            History.show(slots.of(i), x.time(), clock.reading().tick());
        }
    }

    private Features keysInUse(Features x) {
        tracked = tracked.tracks() == inUse() ? tracked : new RecencyTerms(table, inUse());
        return tracked.keys(x, 0, x.size());
    }

    /** Adds a step whose row was just scored, with the derivatives at the model's logit. */
    void observe(Features x, RowScorer scorer, LearningStep step, Derivatives d) {
        int place = Adoptions.measuredBy(step);
        if (inUse().has(place)) {
            double share = scorer.recencyShare(x, track -> track == place);
            adoptions.measure(place, share - meanShares[place], step);
            meanShares[place] += MEAN_FADING * (share - meanShares[place]);
        }
        if (x.time() != Example.NO_TIME && !step.labels().counted()) {
            remember(x, step, d);
        }
    }

    private void remember(Features x, LearningStep step, Derivatives d) {
        RecencyClock.Reading reading = clock.reading();
        clock.learn(x.time());
        search.count(x, step);
        Features keys = keysInUse(x);
        int inUse = keys.size();
        search.addKeys(x, inUse(), keys);
        table.claim(keys, slots);
        for (int i = 0; i < keys.size(); i++) {
            if (i >= inUse) {
                search.observe(keys.tag(i), slots.of(i), x.time(), reading, step, d);
            }
            History.learn(slots.of(i), x.time(), clock.reading().lag(), d, step.dither());
        }
    }

    /** Now and then adopts or drops a track. */
    void review(long examples) {
        if (++steps % REVIEW_EVERY == 0) {
            search.fitTo(table, clock.reading());
            if (adoptions.review(search.best(), examples)) {
                search.restart();
            }
        }
    }

    List<Interactions.Cross> describe() {
        return adoptions.describe();
    }

    void write(StateSink out) {
        if (inUse().isEmpty()) {
            // No prediction depends on it, so two runs of the same events have one checksum, whenever they came.
            out.putTimed(this::writeAll);
        } else {
            writeAll(out);
        }
    }

    private void writeAll(StateSink out) {
        clock.write(out);
        adoptions.write(out);
        out.putLong(steps);
        out.putDoubles(meanShares);
        search.write(out);
        table.write(out);
    }

    /** {@code divideMemory} is run once its share is known, before its table is loaded. */
    void read(StateReader in, Runnable divideMemory) throws IOException {
        clock.read(in);
        adoptions.read(in);
        divideMemory.run();
        steps = in.getTotal();
        System.arraycopy(in.getDoubles(meanShares.length), 0, meanShares, 0, meanShares.length);
        search.read(in);
        table.read(in, History::load);
    }

    void writeWeights(StateSink out) {
        clock.writeWeights(out);
        adoptions.writeWeights(out);
    }

    void readWeights(StateReader in) throws IOException {
        clock.readWeights(in);
        adoptions.readWeights(in);
    }
}
