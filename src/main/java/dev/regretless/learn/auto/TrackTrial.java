package dev.regretless.learn.auto;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * Tests whether any aspect of a track's {@link History} goes with the residual. Each has a score test, which is about
 * standard normal where it does not.
 */
final class TrackTrial implements Trial {
    private static final double PRIOR_PRECISION = 4;

    /** A pair of an ad and its own topic only repeats the ad's history, so the single field is preferred. */
    private static final double PAIR_HANDICAP = 0.8;

    private final int first;
    private final int second;

    /** The sums of g, h, the variance of g and the information. Then for each aspect x, those of gx, hx and hx². */
    private final double[] sums = new double[4 + 3 * History.ASPECTS];

    TrackTrial(int first, int second) {
        this.first = first;
        this.second = second;
    }

    @Override
    public int first() {
        return first;
    }

    @Override
    public int second() {
        return second;
    }

    void observe(double[] aspects, LearningStep step, Derivatives d) {
        sums[0] += d.gradient();
        sums[1] += d.curvature();
        sums[2] += step.labels().variance(d);
        sums[3] += step.information();
        for (int a = 0, at = 4; a < aspects.length; a++, at += 3) {
            sums[at] += d.gradient() * aspects[a];
            sums[at + 1] += d.curvature() * aspects[a];
            sums[at + 2] += d.curvature() * aspects[a] * aspects[a];
        }
    }

    /** Returns the log loss that the best aspect would have saved, with the best weight. */
    private double gain() {
        double best = 0;
        for (int at = 4; at < sums.length; at += 3) {
            double mean = sums[at + 1] / (sums[1] + 1e-9);
            double slope = sums[at] - mean * sums[0];
            best = Math.max(best, slope * slope / (2 * (sums[at + 2] - mean * sums[at + 1] + PRIOR_PRECISION)));
        }
        return best;
    }

    @Override
    public double significance() {
        return Math.sqrt(2 * gain() * sums[1] / (sums[2] + 1e-9));
    }

    @Override
    public double rate() {
        return sums[3] > 0 ? (first == second ? 1 : PAIR_HANDICAP) * gain() / sums[3] : 0;
    }

    void write(StateSink out) {
        out.putLong(first);
        out.putLong(second);
        out.putDoubles(sums);
    }

    static TrackTrial read(StateReader in, FieldIndex index) throws IOException {
        var trial = new TrackTrial(index.readCategories(in), index.readCategories(in));
        System.arraycopy(in.getDoubles(trial.sums.length), 0, trial.sums, 0, trial.sums.length);
        return trial;
    }
}
