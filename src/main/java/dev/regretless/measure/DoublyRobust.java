package dev.regretless.measure;

import dev.regretless.feature.Example;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the click rate of a policy from the log of another (Dudík, Langford and Li 2011). Each row counts with the
 * model's forecast for the policy's own choice. Where the log has that very choice, the forecast's error is added,
 * divided by the propensity. So it is unbiased however poor the model is, and a good one only narrows it.
 */
public final class DoublyRobust {
    private static final double NORMAL_95 = 1.96;
    private static final double LEAST_SAMPLE_SIZE = 100;
    private static final double LEAST_CLICKS = 10;

    /** The weights should average 1. They may be off by this share, or by so many standard errors. */
    private static final double WEIGHT_SLACK = 0.1;

    private static final double WEIGHT_DEVIATIONS = 4;

    private final WeightedMean rate = new WeightedMean();
    private final WeightedMean importance = new WeightedMean();
    private final EffectiveCount examples = new EffectiveCount();
    private final EffectiveCount clicks = new EffectiveCount();
    private double loggedClicks;

    /**
     * What the log says.
     *
     * @param lower with {@code upper}, an interval of 95%
     * @param effectiveSampleSize how many rows of the policy itself would tell as much
     * @param unsupported why the estimate cannot be relied on, or null if it can
     */
    public record Estimate(
            double clickRate,
            double lower,
            double upper,
            double loggedClickRate,
            double effectiveSampleSize,
            @Nullable String unsupported) {}

    /** A ratio of two sums over rows, with its standard error. */
    private static final class WeightedMean {
        double sum;
        double weights;
        double squares;
        double products;
        double weightSquares;

        void add(double total, double weight) {
            sum += total;
            weights += weight;
            squares += total * total;
            products += total * weight;
            weightSquares += weight * weight;
        }

        double mean() {
            return weights > 0 ? sum / weights : 0;
        }

        /** Takes the square of one more row's total that chance might have brought. */
        double error(double unseenSquare) {
            double scatter = Math.max(0, squares - mean() * (2 * products - mean() * weightSquares));
            return weights > 0 ? Math.sqrt(scatter + unseenSquare) / weights : 1;
        }
    }

    /** Kish's count: how many equal weights would be as precise as some unequal ones. */
    private static final class EffectiveCount {
        double sum;
        double squares;

        void add(int count, double weight) {
            sum += count * weight;
            squares += count * weight * weight;
        }

        double count() {
            return squares > 0 ? sum * sum / squares : 0;
        }
    }

    /**
     * Adds a labelled row, whose non-clicks each weigh {@code otherWeight}.
     *
     * @param forecast the probability of the policy's choice, from a model that has not learned this row
     * @param inversePropensity that of the logged choice if it is the policy's, and otherwise 0
     */
    public void add(Example row, double otherWeight, double forecast, double inversePropensity) {
        double clicked = row.clicks() * row.weight();
        double weight = clicked + row.others() * otherWeight;
        rate.add(weight * forecast + inversePropensity * (clicked - weight * forecast), weight);
        importance.add(weight * inversePropensity, weight);
        examples.add(row.clicks(), row.weight() * inversePropensity);
        examples.add(row.others(), otherWeight * inversePropensity);
        clicks.add(row.clicks(), row.weight() * inversePropensity);
        loggedClicks += clicked;
    }

    public Estimate estimate() {
        // With few clicks, a log that has fewer than its due also understates the error. Two more allow for that.
        double usualWeight = examples.sum > 0 ? examples.squares / examples.sum : 0;
        double radius = NORMAL_95 * rate.error(2 * usualWeight * usualWeight);
        return new Estimate(
                asRate(rate.mean()),
                asRate(rate.mean() - radius),
                asRate(rate.mean() + radius),
                rate.weights > 0 ? loggedClicks / rate.weights : 0,
                examples.count(),
                unsupported());
    }

    private static double asRate(double estimate) {
        return Math.max(0, Math.min(1, estimate));
    }

    private @Nullable String unsupported() {
        if (examples.count() < LEAST_SAMPLE_SIZE || clicks.count() < LEAST_CLICKS) {
            return String.format(
                    Locale.ROOT,
                    "the rows that have the model's own choice count for only %.0f examples and %.0f clicks",
                    examples.count(),
                    clicks.count());
        } else if (Math.abs(importance.mean() - 1) > Math.max(WEIGHT_SLACK, WEIGHT_DEVIATIONS * importance.error(0))) {
            return String.format(
                    Locale.ROOT,
                    "the model's own choices are in it %.2f times as often as the propensities say, so those are wrong,"
                            + " or some choices had no chance",
                    importance.mean());
        }
        return null;
    }
}
