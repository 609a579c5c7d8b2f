package dev.regretless.learn.auto;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * Tests whether the past residuals of a pair of fields' values predict their next one. Where the fields do not
 * interact, the {@link #significance} is about standard normal, or lower.
 */
final class PairTrial implements Trial {

    /** The fields' coordinates. */
    final int first;

    final int second;

    private double gain;
    private double noise;
    private double information;

    PairTrial(int first, int second) {
        this.first = first;
        this.second = second;
    }

    /** Returns the hash of a row's pair of values, or 0 if it lacks one, given its key at each coordinate or else 0. */
    long hash(long[] keys) {
        long a = keys[first];
        long b = keys[second];
        return a == 0 || b == 0 ? 0 : (a + Long.rotateLeft(b, 29)) * 0x9e3779b97f4a7c15L;
    }

    /** Adds a step, given the mean residual that its pair of values had before. */
    void observe(double mean, double gradient, double curvature, double variance, double stepInformation) {
        information += stepInformation;
        gain += mean * (gradient - curvature * mean / 4);
        noise += variance * mean * mean;
    }

    @Override
    public int first() {
        return first;
    }

    @Override
    public int second() {
        return second;
    }

    @Override
    public double significance() {
        return gain / Math.sqrt(noise + 1);
    }

    @Override
    public double rate() {
        return information > 0 ? gain / information : 0;
    }

    /** Whether it has had its turn. One that looks promising gets longer. */
    boolean isOver(double patience) {
        double promise = Math.max(0, significance());
        return information >= patience * (1 + Math.min(promise * promise, 25));
    }

    void write(StateSink out) {
        out.putLong(first);
        out.putLong(second);
        out.putDoubles(new double[] {gain, noise, information});
    }

    static PairTrial read(StateReader in, FieldIndex index) throws IOException {
        var trial = new PairTrial(index.readCategories(in), index.readCategories(in));
        trial.gain = in.getDouble();
        trial.noise = in.getSum();
        trial.information = in.getSum();
        return trial;
    }
}
