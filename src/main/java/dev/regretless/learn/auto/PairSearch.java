package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.Tags;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Looks for pairs of fields that interact. A fixed number of {@link PairTrial}s run at a time, so the cost does not
 * grow with the number of fields. The pairs take turns, and each sweep through them gives longer turns than the last.
 */
final class PairSearch {
    private static final int MAX_TRIALS = 28;
    private static final int CELLS_A_TRIAL = 2048;

    /** Once nothing has been adopted for this many steps, fewer trials run. */
    private static final int EAGER_STEPS = 30_000;

    private static final int FEWER_TRIALS = 10;

    /** The precision of the prior on the effect of a pair of values. */
    private static final double PRIOR_PRECISION = 4;

    /** The length of a turn, in Fisher information. */
    private static final double FIRST_PATIENCE = 100;

    private static final double MAX_PATIENCE = 10_000;

    private final FieldIndex index;
    private final MeanCache residuals;
    private final List<PairTrial> trials = new ArrayList<>();
    private final long[] keys = new long[FieldIndex.MAX_FIELDS];
    private final long[] hashes = new long[MAX_TRIALS];
    private long sinceAdoption;
    private double patience = FIRST_PATIENCE;

    /** The coordinates of the pair whose turn began last. */
    private int first;

    private int second;

    PairSearch(FieldIndex index, MeanCache residuals) {
        this.index = index;
        this.residuals = residuals;
    }

    /** Adds a step, with the derivatives at the logit that was served. A list takes part with one of its members. */
    void observe(Features x, LinearRow row, LearningStep step, Derivatives d) {
        Arrays.fill(keys, 0, index.size(), 0);
        for (int i = 0; i < x.size(); i++) {
            keys[row.term(i).coordinate] = x.key(i);
        }
        double fit = MeanCache.fit(d.gradient(), d.curvature());
        double variance = fit * fit * step.labels().variance(d);
        double gradient = fit * d.gradient();
        double curvature = fit * d.curvature();
        for (int t = 0; t < trials.size(); t++) {
            hashes[t] = trials.get(t).hash(keys);
        }
        residuals.prefetch(hashes, trials.size());
        for (int t = 0; t < trials.size(); t++) {
            double mean =
                    hashes[t] == 0 ? 0 : residuals.add(hashes[t], gradient, curvature, PRIOR_PRECISION, step.uniform());
            trials.get(t).observe(mean, gradient, curvature, variance, fit * step.information());
        }
        sinceAdoption += Math.round(step.standsFor());
    }

    /** Returns the pair that gains most, among those whose gain is beyond doubt. */
    Optional<PairTrial> best() {
        return Trial.best(trials);
    }

    /** Starts the other trials again after an adoption, so that none is adopted for the same cause. */
    void restartWithout(PairTrial adopted) {
        sinceAdoption = 0;
        trials.remove(adopted);
        trials.replaceAll(trial -> new PairTrial(trial.first, trial.second));
    }

    /** Ends the trials that have had their turn, and begins the next ones. */
    void rotate(CrossSet adopted) {
        int room =
                Math.min(sinceAdoption < EAGER_STEPS ? MAX_TRIALS : FEWER_TRIALS, residuals.maxSize() / CELLS_A_TRIAL);
        boolean anyEnded = trials.removeIf(trial -> trial.isOver(patience));
        if (trials.size() > room) {
            trials.stream()
                    .min(Comparator.comparingDouble(PairTrial::significance))
                    .ifPresent(trials::remove);
        }
        int fields = index.size();
        for (int left = fields * (fields - 1) / 2; left > 0 && trials.size() < room; left--) {
            if (++first >= second) {
                first = 0;
                second++;
            }
            if (second >= fields) {
                second = 1;
                patience = anyEnded ? Math.min(MAX_PATIENCE, 2 * patience) : patience;
            }
            if (isCandidate(adopted)) {
                trials.add(new PairTrial(first, second));
            }
        }
    }

    private boolean isCandidate(CrossSet adopted) {
        OptionalInt a = index.tag(first);
        OptionalInt b = index.tag(second);
        return a.isPresent()
                && b.isPresent()
                && !CrossSet.isFound(a.getAsInt() | b.getAsInt())
                && Tags.field(a.getAsInt()) != Tags.field(b.getAsInt())
                && trials.stream().noneMatch(trial -> trial.first == first && trial.second == second)
                && !adopted.contains(a.getAsInt(), b.getAsInt());
    }

    void write(StateSink out) {
        out.putDouble(patience);
        out.putLong(sinceAdoption);
        out.putLong(first);
        out.putLong(second);
        out.putLong(trials.size());
        trials.forEach(trial -> trial.write(out));
    }

    void read(StateReader in) throws IOException {
        patience = in.getSum();
        sinceAdoption = in.getTotal();
        first = in.getCount(index.size());
        second = in.getCount(index.size());
        for (int left = in.getCount(MAX_TRIALS); left > 0; left--) {
            trials.add(PairTrial.read(in, index));
        }
    }
}
