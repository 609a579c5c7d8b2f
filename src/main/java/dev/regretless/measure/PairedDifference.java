package dev.regretless.measure;

import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The mean difference in log loss between two predictors on the same examples, with a 95% confidence sequence. That is
 * an interval that holds at all times simultaneously, so it may be checked after every example.
 *
 * <p>It is the empirical-Bernstein sequence of Howard, Ramdas, McAuliffe and Sekhon (Annals of Statistics, 2021), with
 * their stitched boundary at η = 2 and s = 1.4. The method needs a bound c on a single difference. Before a label is
 * known, its difference has only two possible values, so c is the power of two 2^k that covers all such values so far.
 * By a union bound, the sequence for each k gets the share 1/((k + 1)(k + 2)) of the 5% error probability. The examples
 * need not be independent.
 */
public final class PairedDifference {
    private static final double ONE_SIDED_ERROR = 0.025;
    private static final double S = 1.4;
    private static final double ZETA_OF_S = 3.1056;
    private static final double K1 = (Math.pow(2, 0.25) + Math.pow(2, -0.25)) / Math.sqrt(2);
    private static final double K2 = (Math.sqrt(2) + 1) / 2;

    private long examples;
    private double weights;
    private double sum;
    private double squares;
    private double largest;

    /** The second predictor's mean loss minus the first's. A negative value means that the second is better. */
    public record Interval(double mean, double lower, double upper) {}

    public void add(double firstLogit, double secondLogit, boolean click, double clickWeight, double otherWeight) {
        add(firstLogit, secondLogit, click ? 1 : 0, click ? 0 : 1, clickWeight, otherWeight);
    }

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

    /** Returns the interval, or null before the first example. */
    public @Nullable Interval interval() {
        if (examples == 0) {
            return null;
        }
        int k = largest <= 1 ? 0 : Math.getExponent(largest) + 1;
        double c = Math.scalb(1.0, k);
        double v = Math.max(squares, c * c);
        double error = ONE_SIDED_ERROR / ((k + 1.0) * (k + 2.0));
        double ell = S * Math.log(Math.log(2 * v / (c * c))) + Math.log(ZETA_OF_S / (error * Math.pow(Math.log(2), S)));
        double radius = Math.sqrt(K1 * K1 * v * ell + K2 * K2 * c * c * ell * ell) + K2 * c * ell;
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
