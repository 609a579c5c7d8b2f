package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The rows that have been scored, and that the {@link LinearModel} has not learned yet. It changes only when a block
 * closes. When a row is served, no label of its own page has come. Were each row learned before the next is scored, the
 * parts that weigh the features would learn to trust such labels.
 *
 * <p>Blocks are cut by counts of rows and features, so they do not depend on how rows were divided among requests.
 */
final class OpenBlock {
    private static final int MAX_ROWS = 100;
    private static final int MAX_FEATURES = 1 << 14;

    /** A block has one row for each so many that the model has seen, so a new model answers to its first update. */
    private static final int AGE_A_ROW = 500;

    private static final int FEATURE_BYTES = 2 * (Integer.BYTES + Double.BYTES);

    private final LinearModel linear;
    private final TermCache cache;
    private final TermCache others;
    private final LinearRow closing;
    private final List<LearningStep> steps = new ArrayList<>();

    /** Where each row begins, and where its own features end and its found terms begin. */
    private final int[] starts = new int[MAX_ROWS + 1];

    private final int[] ownEnds = new int[MAX_ROWS];

    /** For each feature of each row, the place of its term and its value. */
    private int[] places = new int[0];

    private double[] values = new double[0];

    /** Takes a row that has just been read. */
    interface Visitor {
        void accept(LinearRow row, int ownEnd, LearningStep step);
    }

    OpenBlock(LinearModel linear) {
        this.linear = linear;
        this.cache = new TermCache(linear, true);
        this.others = new TermCache(linear, false);
        this.closing = new LinearRow(linear);
    }

    /** Reads the row that will be added next. Returns false if it has a new field, which must be learned first. */
    boolean read(Features all, LinearRow row) {
        return cache.read(all, row);
    }

    /** Adds the row that was just read. */
    void add(Features all, int ownSize, LearningStep step) {
        int at = starts[steps.size()];
        if (places.length < at + all.size()) {
            places = Arrays.copyOf(places, 2 * at + all.size());
            values = Arrays.copyOf(values, places.length);
        }
        System.arraycopy(cache.places(), 0, places, at, all.size());
        all.copyValuesTo(values, at);
        ownEnds[steps.size()] = at + ownSize;
        steps.add(step);
        starts[steps.size()] = at + all.size();
    }

    /** Returns a cache for rows that are only scored, such as impressions on arrival. It lasts as long as the block. */
    TermCache termsOfOthers(long age) {
        if (others.isStale() || others.size() >= usualTerms(age)) {
            others.clear();
        }
        return others;
    }

    /** Takes how many steps the model has taken. */
    boolean isFull(long age) {
        return steps.size() >= rowsAt(age)
                || starts[steps.size()] >= MAX_FEATURES
                || cache.size() >= TermCache.MAX_TERMS;
    }

    private static int rowsAt(long age) {
        return (int) Math.min(MAX_ROWS, age / AGE_A_ROW);
    }

    /**
     * Has the model learn its rows, and is then empty. What weighs the features learns first, from the terms that the
     * rows were scored with.
     *
     * @param beside is given each row just before its features learn it
     */
    void close(Visitor beside) {
        if (steps.isEmpty()) {
            return;
        }
        cache.refresh();
        for (int r = 0; r < steps.size(); r++) {
            weigh(r);
        }
        linear.count(steps.size(), starts[steps.size()]);
        cache.refresh();
        cache.mergeTwins(places, starts[steps.size()]);
        for (int r = 0; r < steps.size(); r++) {
            beside.accept(readRow(r), ownEnds[r], steps.get(r));
            linear.learn(closing, steps.get(r));
        }
        linear.store(cache.terms(), cache.size(), steps.get(0).dither());
        cache.clear();
        steps.clear();
    }

    private void weigh(int r) {
        boolean observed = linear.isObserved(steps.get(r));
        LearningStep thinned = steps.get(r).thinned();
        if (observed) {
            linear.observeFields(readRow(r), steps.get(r));
        }
        if (thinned != null) {
            linear.weigh(observed ? closing : readRow(r), thinned);
        }
    }

    private LinearRow readRow(int r) {
        closing.read(cache.terms(), places, values, 0, starts[r], starts[r + 1]);
        return closing;
    }

    /** Returns how many distinct features a full block may be expected to have at most. */
    private int usualTerms(long age) {
        return (int) Math.min(TermCache.MAX_TERMS, usualFeatures(age));
    }

    private double usualFeatures(long age) {
        return Math.min(MAX_FEATURES, Math.max(1, rowsAt(age)) * linear.featuresPerRow());
    }

    /** Estimates the heap of a full block and both caches. Replicas agree on it, whatever they have cached. */
    long bytes(long age) {
        return (long) (FEATURE_BYTES * usualFeatures(age)) + 2L * Term.BYTES * usualTerms(age);
    }

    void write(StateSink out) {
        out.putLong(steps.size());
        for (int r = 0; r < steps.size(); r++) {
            out.putLong(starts[r + 1] - starts[r]);
            for (int i = starts[r]; i < starts[r + 1]; i++) {
                out.putLong(cache.terms()[places[i]].key);
                out.putLong(cache.terms()[places[i]].tag);
                out.putDouble(values[i]);
            }
            out.putLong(ownEnds[r] - starts[r]);
            steps.get(r).write(out);
        }
    }

    void read(StateReader in) throws IOException {
        var row = new Features();
        for (int left = in.getCount(MAX_ROWS - 1); left > 0; left--) {
            row.clear();
            for (int size = in.getCount(MAX_FEATURES - starts[steps.size()]); size > 0; size--) {
                long key = in.getLong();
                StateReader.require(key != 0, "a row of its open block has an impossible feature");
                row.add(key, (int) in.getLong(), in.getDouble());
            }
            StateReader.require(read(row, closing), "its open block has an unknown field");
            add(row, in.getCount(row.size()), LearningStep.read(in));
        }
    }
}
