package dev.regretless.measure;

import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The mean difference in log loss between two predictors on the same examples, with a confidence sequence. That is an
 * interval that holds at all times simultaneously, so it may be checked after every example.
 *
 * <p>It is an empirical-Bernstein sequence (Howard, Ramdas, McAuliffe and Sekhon, Annals of Statistics, 2021). For
 * differences x within ±c and any λ below 1/c, exp(λΣ(x − μ) − ψΣx²) is a supermartingale, where ψ is (−ln(1 − λc) −
 * λc)/c². Before a label is known, its difference has only two possible values, so c is the largest of those so far. By
 * a union bound, λ = 2^−k gets the share 1/((k + 1)(k + 2)) of the error probability, and the narrowest interval is
 * taken. The examples need not be independent.
 */
public final class PairedDifference {
    private static final int MAX_HALVINGS = 64;

    /** Keeps ψ exact where the differences are tiny. Any bound above theirs is valid. */
    private static final double LEAST_BOUND = 1e-3;

    private long examples;
    private double weights;
    private double sum;
    private double squares;
    private double largest;

    /** The second predictor's mean loss minus the first's. A negative value means that the second is better. */
    public record Interval(double mean, double lower, double upper) {}

    /**
     * Adds several examples that were given the same two logits. Each is a difference of its own, with the weight of
     * one example, so the bound c does not grow with the counts.
     */
    public void add(
            double firstLogit, double secondLogit, int clicks, int others, double clickWeight, double otherWeight) {
        double unweighted = Logistic.loss(secondLogit, true) - Logistic.loss(firstLogit, true);
        double ifClick = unweighted * clickWeight;
        double ifNone = (unweighted + secondLogit - firstLogit) * otherWeight;
        largest = Math.max(largest, Math.max(Math.abs(ifClick), Math.abs(ifNone)));
        examples += (long) clicks + others;
        weights += clicks * clickWeight + others * otherWeight;
        sum += clicks * ifClick + others * ifNone;
        squares += clicks * ifClick * ifClick + others * ifNone * ifNone;
    }

    public long examples() {
        return examples;
    }

    /** Returns the interval that is ever wrong with at most this probability, or null before the first example. */
    public @Nullable Interval interval(double error) {
        if (examples == 0) {
            return null;
        }
        double c = Math.max(largest, LEAST_BOUND);
        double radius = Double.POSITIVE_INFINITY;
        for (int k = Math.max(0, Math.getExponent(c) + 1), last = k + MAX_HALVINGS; k < last; k++) {
            double lambda = Math.scalb(1.0, -k);
            double linear = StrictMath.log(2 * (k + 1.0) * (k + 2.0) / error) / lambda;
            if (linear > radius) {
                break;
            }
            radius = Math.min(
                    radius, linear + (-StrictMath.log1p(-lambda * c) - lambda * c) / (c * c) * squares / lambda);
        }
        return new Interval(sum / weights, (sum - radius) / weights, (sum + radius) / weights);
    }

    public void write(StateSink out) {
        out.putLong(examples);
        out.putDoubles(new double[] {weights, sum, squares, largest});
    }

    public void read(StateReader in) throws IOException {
        examples = in.getLong();
        weights = in.getDouble();
        sum = in.getDouble();
        squares = in.getDouble();
        largest = in.getDouble();
    }
}
