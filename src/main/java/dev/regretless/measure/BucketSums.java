package dev.regretless.measure;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * One quantity, such as earnings, summed for each of an arm's buckets of units. Units are hashed to buckets, so these
 * totals are independent and alike, however many impressions one unit has.
 */
final class BucketSums {
    /** The bound is narrowest after a few times this many events. */
    private static final double TUNED_EVENTS = 300;

    private final int buckets;
    private double sum;
    private double squares;

    BucketSums(int buckets) {
        this.buckets = buckets;
    }

    /** Notes that one bucket's total has grown. */
    void grow(double before, double added) {
        sum += added;
        squares += added * (2 * before + added);
    }

    double sum() {
        return sum;
    }

    double mean() {
        return sum / buckets;
    }

    private double scatter() {
        return Math.max(0, squares - sum * sum / buckets);
    }

    /**
     * Returns this arm's mean for a bucket less the other's. The interval is the normal-mixture bound of Robbins
     * (1970), with the count of events as its time, so it may be looked at all the time.
     *
     * <p>A small arm may have had none of the heaviest units yet, and would then understate its variance. So each arm
     * is given its own variance, or that of both together, whichever is larger.
     */
    PairedDifference.Interval less(BucketSums other, double events, double error) {
        double pooled = (scatter() + other.scatter()) / Math.max(1, buckets + other.buckets - 2);
        double variance = varianceOfMean(pooled) + other.varianceOfMean(pooled);
        double age = events / TUNED_EVENTS;
        double radius = Math.sqrt(variance * (1 + 1 / age) * StrictMath.log((1 + age) / (error * error)));
        double difference = mean() - other.mean();
        return new PairedDifference.Interval(difference, difference - radius, difference + radius);
    }

    private double varianceOfMean(double pooled) {
        return Math.max(pooled, scatter() / Math.max(1, buckets - 1)) / buckets;
    }

    void write(StateSink out) {
        out.putDoubles(new double[] {sum, squares});
    }

    void read(StateReader in) throws IOException {
        sum = in.getSum();
        squares = in.getSum();
    }
}
