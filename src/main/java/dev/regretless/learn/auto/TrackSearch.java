package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.Tags;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Slot;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Looks for fields, and pairs of fields, whose {@link History} predicts the residual. A history has to be whole to be
 * of use, so trials do not take turns. They all run at once, on a sample of the values of the fields that have many: a
 * sampled value is tracked alone, and with each other category of its rows.
 */
final class TrackSearch {
    /** Two rows far apart agree in a field of many values less often than this. */
    private static final double MAX_AGREEMENT = 1.0 / 24;

    private static final double AGREEMENT_MEMORY = 256;
    private static final int COMPARE_EVERY = 16;
    private static final int ROWS_APART = 256;

    /** The histories that one row updates, on average. The budget shrinks the longer nothing has been adopted. */
    private static final double FIRST_BUDGET = 16;

    /** A wider row has too many pairs for any budget to be of much use at first. */
    private static final double NARROW_ROW = 22;

    private static final double LEAST_BUDGET = 0.25;

    /** The Fisher information from which the budget shrinks. */
    private static final double PATIENCE = 4000;

    /** A history must last for so many lags before it is evicted, or it would tell little. */
    private static final int LEAST_LIFE = 16;

    private static final double LEAST_FIT = 0x1p-16;

    private final FieldIndex index;

    private final SortedMap<Integer, TrackTrial> trials = new TreeMap<>();
    private final double[] agreement = new double[FieldIndex.MAX_FIELDS];
    private final long[] earlier = new long[FieldIndex.MAX_FIELDS];
    private final long[] keys = new long[FieldIndex.MAX_FIELDS];
    private final double[] aspects = new double[History.ASPECTS];
    private int[] coordinates = new int[0];

    /** The shares of values that are tracked alone, and in pairs. */
    private double share;

    private double pairShare;

    private double idle;

    /** The factor on the budget with which the histories last long enough, and when the table last turned over. */
    private double fit = 1;

    private long turnedAt;
    private long evictionsThen;

    private long steps;

    TrackSearch(FieldIndex index) {
        this.index = index;
    }

    /** Adds the keys of the histories that the trials keep for a row. Each has its trial's number as its tag. */
    void addKeys(Features x, CrossSet adopted, Features into) {
        boolean any = false;
        for (int i = 0; i < x.size(); i++) {
            any |= isSampled(x.key(i), share) && hasManyValues(index.find(x, i));
        }
        if (!any) {
            return;
        }
        readCategories(x);
        for (int a = 0; a < index.size(); a++) {
            if (isAnchor(a, share)) {
                addKey(a, a, adopted, into);
            }
            for (int b = 0; isAnchor(a, pairShare) && b < index.size(); b++) {
                if (keys[b] != 0 && (b > a || !isAnchor(b, pairShare))) {
                    addKey(Math.min(a, b), Math.max(a, b), adopted, into);
                }
            }
        }
    }

    private void addKey(int first, int second, CrossSet adopted, Features into) {
        if (!adopted.contains((int) index.owner(first), (int) index.owner(second))) {
            into.add(Hashes.pair(keys[first], keys[second]), first * FieldIndex.MAX_FIELDS + second, 1);
        }
    }

    private static boolean isSampled(long key, double share) {
        return (key & 0xffffff) < (long) (share * 0x1p24);
    }

    private boolean isAnchor(int coordinate, double sampled) {
        return keys[coordinate] != 0 && isSampled(keys[coordinate], sampled) && hasManyValues(coordinate);
    }

    private boolean hasManyValues(int coordinate) {
        return coordinate != FieldIndex.UNKNOWN && earlier[coordinate] != 0 && agreement[coordinate] < MAX_AGREEMENT;
    }

    /** Notes the row's first category at each coordinate. */
    private void readCategories(Features x) {
        coordinates = coordinates.length < x.size() ? new int[x.size()] : coordinates;
        index.locate(x, coordinates);
        Arrays.fill(keys, 0);
        for (int i = x.size() - 1; i >= 0; i--) {
            int c = coordinates[i];
            if (c != FieldIndex.UNKNOWN && Tags.form(x.tag(i)) == Tags.CATEGORY && index.owner(c) == x.tag(i)) {
                keys[c] = x.key(i);
            }
        }
    }

    /** Adds a step to a trial, given the history that the row had. */
    void observe(int trial, Slot history, long time, RecencyClock.Reading clock, LearningStep step, Derivatives d) {
        History.read(history, time, clock, aspects);
        trials.computeIfAbsent(trial, it -> new TrackTrial(it / FieldIndex.MAX_FIELDS, it % FieldIndex.MAX_FIELDS))
                .observe(aspects, step, d);
    }

    /** Counts a step, and now and then learns from it which fields have many values. */
    void count(Features x, LearningStep step) {
        idle += Math.min(1, step.information());
        if (steps++ % COMPARE_EVERY != 0) {
            return;
        }
        readCategories(x);
        double rate = 1 / Math.min(AGREEMENT_MEMORY, 1 + (double) steps / COMPARE_EVERY);
        int fields = 0;
        int anchors = 0;
        for (int c = 0; c < index.size(); c++) {
            if (keys[c] != 0 && earlier[c] != 0) {
                agreement[c] += rate * ((keys[c] == earlier[c] ? 1 : 0) - agreement[c]);
                fields++;
                anchors += hasManyValues(c) ? 1 : 0;
            }
        }
        if (steps % ROWS_APART == 1) {
            Arrays.setAll(earlier, c -> keys[c] == 0 ? earlier[c] : keys[c]);
            double patience = Math.min(1, PATIENCE / (1 + idle));
            double narrowness = Math.min(1, NARROW_ROW / x.size());
            double budget = Math.min(
                    fit * FIRST_BUDGET,
                    Math.max(LEAST_BUDGET, FIRST_BUDGET * patience * patience * narrowness * narrowness * narrowness));
            share = Math.min(1, budget / 4 / Math.max(1, anchors));
            pairShare = Math.min(share, budget / Math.max(1, fields * anchors));
        }
    }

    /** Halves the sample if the table has turned over too soon, and doubles it if that takes long. */
    void fitTo(FeatureTable table, RecencyClock.Reading clock) {
        long life = (clock.now() - turnedAt) / clock.lag();
        if (table.evictions() - evictionsThen > table.size() || life > 4 * LEAST_LIFE) {
            fit = life < LEAST_LIFE ? Math.max(LEAST_FIT, fit / 2) : life > 4 * LEAST_LIFE ? Math.min(1, 2 * fit) : fit;
            turnedAt = clock.now();
            evictionsThen = table.evictions();
        }
    }

    /** Returns the track that gains most, among those whose gain is beyond doubt. */
    Optional<TrackTrial> best() {
        return Trial.best(trials.values());
    }

    /** Starts all trials again after an adoption, so that none is adopted for the same cause. */
    void restart() {
        trials.clear();
        idle = 0;
    }

    void write(StateSink out) {
        out.putLong(steps);
        out.putDoubles(new double[] {share, pairShare, idle, fit});
        out.putLong(turnedAt);
        out.putLong(evictionsThen);
        out.putDoubles(agreement);
        out.putLongs(earlier);
        out.putLong(trials.size());
        trials.values().forEach(trial -> trial.write(out));
    }

    void read(StateReader in) throws IOException {
        steps = in.getTotal();
        share = in.getSum();
        pairShare = in.getSum();
        idle = in.getSum();
        fit = in.getSum();
        turnedAt = in.getLong();
        evictionsThen = in.getLong();
        in.getSums(agreement);
        System.arraycopy(in.getLongs(earlier.length), 0, earlier, 0, earlier.length);
        for (int left = in.getCount(index.size() * index.size()); left > 0; left--) {
            TrackTrial trial = TrackTrial.read(in, index);
            trials.put(trial.first() * FieldIndex.MAX_FIELDS + trial.second(), trial);
        }
    }
}
