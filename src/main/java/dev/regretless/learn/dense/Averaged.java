package dev.regretless.learn.dense;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalDouble;

/**
 * The online-to-batch conversion: another method learns, and the mean of its iterates is served. On independent
 * examples, the mean's excess risk is at most that method's regret divided by T. The mean itself has no regret bound.
 */
public final class Averaged implements DenseMethod {
    private final DenseMethod method;
    private volatile double[] mean = new double[0];
    private double iterates = 1;

    private Averaged(DenseMethod method) {
        this.method = method;
    }

    public static DenseMethod when(boolean average, DenseMethod method) {
        return average ? new Averaged(method) : method;
    }

    @Override
    public void grow(int d) {
        method.grow(d);
        mean = Arrays.copyOf(mean, d);
    }

    @Override
    public double[] weights() {
        return mean;
    }

    @Override
    public double update(Step step) {
        double score = score(step.x());
        method.update(step);
        iterates++;
        double[] w = method.weights();
        double[] average = mean;
        for (int i = 0; i < w.length; i++) {
            average[i] += (w[i] - average[i]) / iterates;
        }
        return score;
    }

    @Override
    public OptionalDouble bound(double examples) {
        return OptionalDouble.empty();
    }

    @Override
    public void write(StateSink out) {
        out.putDoubles(mean);
        out.putDouble(iterates);
        method.write(out);
    }

    @Override
    public void read(StateReader in, int d) throws IOException {
        mean = in.getDoubles(d);
        iterates = in.getDouble();
        method.read(in, d);
    }
}
