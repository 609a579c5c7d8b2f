package dev.regretless.learn.sparse;

import dev.regretless.feature.Features;
import dev.regretless.learn.Learner;
import dev.regretless.learn.SharedContext;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Slots;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps a Gaussian posterior for each weight, with mean μ and variance s, by assumed-density filtering. Each update
 * also moves s back towards the prior variance s₀ by the share {@code drift}, so that a weight never stops adapting.
 */
public final class Bayes implements Learner {
    private static final int MEAN = 0;
    private static final int VARIANCE = 1;

    private final double priorVariance;
    private final double drift;
    private final FeatureTable table;
    private final Slots claimed = new Slots();

    public Bayes(double priorVariance, double drift, long memoryBytes) {
        this.priorVariance = priorVariance;
        this.drift = drift;
        this.table = new FeatureTable(2, memoryBytes);
    }

    @Override
    public double logit(Features x) {
        Slots slots = table.find(x);
        return score(x, slots, Logistic.moderation(logitVariance(x, slots)));
    }

    @Override
    public double learn(Features x, boolean click, double weight) {
        table.claim(x, claimed);
        double v = logitVariance(x, claimed);
        double kappa = Logistic.moderation(v);
        double z = score(x, claimed, kappa);
        double r = Logistic.residual(Logistic.clamp(z), click);
        double h = Logistic.curvature(r);
        double repeats = repeats(weight, kappa * kappa * v, r);
        for (int i = 0; i < x.size(); i++) {
            double s = variance(claimed, i);
            double gain = s * x.value(i) * kappa;
            claimed.of(i).set(MEAN, claimed.of(i).get(MEAN) - repeats * gain * r);
            s = Math.max(s - repeats * gain * gain * h, Double.MIN_NORMAL);
            claimed.of(i).set(VARIANCE, s + drift * (priorVariance - s));
        }
        return z;
    }

    /** Takes one Laplace step: the logit moves to its posterior mode, and the curvature there narrows the variances. */
    @Override
    public double learnCounts(Features x, double clicks, double others) {
        if (ImplicitStep.isOneExample(clicks, others)) {
            return learn(x, clicks > 0, clicks + others);
        }
        table.claim(x, claimed);
        double v = logitVariance(x, claimed);
        double kappa = Logistic.moderation(v);
        double z = score(x, claimed, kappa);
        double start = Logistic.clamp(z);
        double spread = kappa * kappa * v;
        double end = ImplicitStep.solve(at -> start - spread * ImplicitStep.gradient(at, clicks, others));
        double h = (clicks + others) * Logistic.curvature(Logistic.sigmoid(-Math.abs(end)));
        // The two forms are equal, and each is used where it does not magnify the rounding error of the solution.
        double r = h * spread > 1 ? (start - end) / spread : ImplicitStep.gradient(end, clicks, others);
        double drifted = 1 - StrictMath.pow(1 - drift, clicks + others);
        for (int i = 0; i < x.size(); i++) {
            double s = variance(claimed, i);
            double gain = s * x.value(i) * kappa;
            claimed.of(i).set(MEAN, claimed.of(i).get(MEAN) - gain * r);
            s = Math.max(s - gain * gain * h / (1 + h * spread), Double.MIN_NORMAL);
            claimed.of(i).set(VARIANCE, s + drifted * (priorVariance - s));
        }
        return z;
    }

    @Override
    public double[] explain(Features x) {
        Slots slots = table.find(x);
        double kappa = Logistic.moderation(logitVariance(x, slots));
        double[] shares = new double[x.size()];
        Arrays.setAll(shares, i -> kappa * slots.of(i).get(MEAN) * x.value(i));
        return shares;
    }

    @Override
    public SharedContext sharing(Features context) {
        var slots = new Slots();
        return new SummedContext(context, x -> {
            table.find(x, slots);
            return new SummedContext.Sums(mean(x, slots), logitVariance(x, slots));
        });
    }

    /**
     * Returns the effective number of observations for an example of weight ω. It is treated as ω repeated
     * observations, each of which is less informative than the one before. So s stays positive, and however large ω is,
     * the repeats move the logit by at most about 4.
     */
    public static double repeats(double weight, double logitVariance, double residual) {
        double h = Logistic.curvature(residual);
        return weight / (1 + (weight - 1) * logitVariance * (weight > 1 ? Math.max(h, Math.abs(residual) / 4) : h));
    }

    private static double score(Features x, Slots slots, double kappa) {
        return Logistic.limit(kappa * mean(x, slots) + x.offset());
    }

    private static double mean(Features x, Slots slots) {
        double m = 0;
        for (int i = 0; i < x.size(); i++) {
            m += slots.of(i).get(MEAN) * x.value(i);
        }
        return m;
    }

    private double logitVariance(Features x, Slots slots) {
        double v = 0;
        for (int i = 0; i < x.size(); i++) {
            v += variance(slots, i) * x.value(i) * x.value(i);
        }
        return v;
    }

    private double variance(Slots slots, int i) {
        double stored = slots.of(i).get(VARIANCE);
        return stored > 0 ? stored : priorVariance;
    }

    @Override
    public FeatureTable table() {
        return table;
    }

    @Override
    public void write(StateSink out) {
        table.write(out);
    }

    @Override
    public void read(StateReader in) throws IOException {
        table.read(in);
    }

    @Override
    public List<FeatureTable> tables() {
        return List.of(table);
    }

    @Override
    public void writeWeights(StateSink out) {}

    @Override
    public void readWeights(StateReader in) {}
}
