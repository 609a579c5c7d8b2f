package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The click rate of the healthy past, and the evidence that some traffic falls short of it.
 *
 * <p>Three forecasts are kept: the recent rate, the rate over a longer time, and the model's own probabilities times
 * their recent ratio to the clicks. A lost click is missing from all three, so the least is used. Then a change in the
 * mix of traffic, a new learner, or the end of a burst raises no alarm.
 *
 * <p>The evidence is the Poisson log-likelihood ratio of half that many clicks against that many. Real traffic varies
 * more than Poisson allows, so it is divided by a dispersion, which is measured over periods of about one window.
 */
final class ClickBaseline {
    private static final double FAULTY_SHARE = 0.5;
    private static final double LOG_FAULTY_SHARE = StrictMath.log(FAULTY_SHARE);
    private static final double MIN_RATE_CLICKS = 10;
    private static final double MIN_FORECAST_CLICKS = 30;

    /** A short past may have been lucky, so the forecast leaves out this many of its clicks. */
    private static final double LUCKY_CLICKS = 12;

    /** Each memory lasts for at least so many clicks, and at least so many periods. */
    private static final double RECENT_CLICKS = 200;

    private static final double RECENT_PERIODS = 2;
    private static final double LONGER_CLICKS = 1000;
    private static final double LONGER_PERIODS = 16;
    private static final double VARIANCE_PERIODS = 100;

    /** The variance of the true rate from period to period, relative to its square, before any has been measured. */
    private static final double PRIOR_VARIANCE = 0.005;

    private static final double PRIOR_PERIODS = 4;
    private static final double MIN_VARIANCE = 0.002;
    private static final double MAX_MARGIN = 0.15;

    /** The indexes of each set of sums. The scored ones leave out what a cold model scored. */
    private static final int EXAMPLES = 0;

    private static final int CLICKS = 1;
    private static final int SCORES = 2;
    private static final int SCORED_CLICKS = 3;
    private static final int SUMS = 4;

    private final double[] period = new double[SUMS];
    private final double[] recent = new double[SUMS];
    private final double[] longer = new double[SUMS];

    /** Fading sums over periods: the squared shortfall beyond Poisson's, and the squared forecast. */
    private double excess;

    private double squares;
    private double periodClicks;

    /** Starts from a rate that was measured elsewhere. */
    void seed(double examples, double clicks) {
        for (double[] sums : List.of(recent, longer)) {
            sums[EXAMPLES] = examples;
            sums[CLICKS] = clicks;
        }
    }

    /** Adds healthy traffic. {@code score} is its sum of probabilities, or NaN. */
    void add(double examples, double score, double clicks) {
        period[EXAMPLES] += examples;
        period[CLICKS] += clicks;
        if (!Double.isNaN(score)) {
            period[SCORES] += score;
            period[SCORED_CLICKS] += clicks;
        }
    }

    /** Ends the period if it holds about {@code minClicks} or more, and returns whether it did. */
    boolean endPeriod(double minClicks) {
        double size = isReady() ? period[EXAMPLES] * rate() : period[CLICKS];
        if (size < minClicks) {
            return false;
        }
        if (recent[CLICKS] >= MIN_FORECAST_CLICKS) {
            double forecast = period[EXAMPLES] * recent[CLICKS] / recent[EXAMPLES];
            // Only shortfalls are measured, and doubled, since a burst of clicks says nothing about false alarms.
            double shortfall = Math.max(0, forecast - period[CLICKS]);
            excess = excess * (1 - 1 / VARIANCE_PERIODS) + 2 * shortfall * shortfall - forecast;
            squares = squares * (1 - 1 / VARIANCE_PERIODS) + forecast * forecast;
        }
        periodClicks = size;
        for (int i = 0; i < SUMS; i++) {
            recent[i] = recent[i] * (1 - Math.min(size / RECENT_CLICKS, 1 / RECENT_PERIODS)) + period[i];
            longer[i] = longer[i] * (1 - Math.min(size / LONGER_CLICKS, 1 / LONGER_PERIODS)) + period[i];
            period[i] = 0;
        }
        return true;
    }

    /** Whether there is a healthy past to judge by. */
    boolean isReady() {
        return recent[CLICKS] + period[CLICKS] >= MIN_FORECAST_CLICKS;
    }

    /** The recent click rate, or 0 if it is not known. */
    double rate() {
        return recent[CLICKS] + period[CLICKS] < MIN_RATE_CLICKS ? 0 : ratio(recent, CLICKS, EXAMPLES);
    }

    /** The clicks that healthy traffic of this size and sum of probabilities would have. The sum may be NaN. */
    double forecast(double examples, double score) {
        double byRate = examples * Math.min(ratio(recent, CLICKS, EXAMPLES), ratio(longer, CLICKS, EXAMPLES));
        boolean scored = !Double.isNaN(score) && recent[SCORED_CLICKS] + period[SCORED_CLICKS] >= MIN_FORECAST_CLICKS;
        double least = scored ? Math.min(byRate, score * ratio(recent, SCORED_CLICKS, SCORES)) : byRate;
        // The more the rate varies, the less sure its recent value is.
        double margin = Math.min(MAX_MARGIN, Math.sqrt(variance()) - Math.sqrt(MIN_VARIANCE));
        return least * Math.max(0, 1 - margin - LUCKY_CLICKS / (longer[CLICKS] + period[CLICKS]));
    }

    /**
     * In nats. It is positive where the clicks speak for a fault.
     *
     * @param pace how many examples a period would have if it were all like this traffic
     */
    double evidence(double forecast, double clicks, double pace) {
        double size = Math.max(Math.max(periodClicks, period[CLICKS]), pace * rate());
        return (forecast * (1 - FAULTY_SHARE) + clicks * LOG_FAULTY_SHARE) / (1 + variance() * size);
    }

    private double variance() {
        double size = Math.max(periodClicks, period[CLICKS]);
        double prior = PRIOR_PERIODS * size * size + 1;
        return Math.max(MIN_VARIANCE, (excess + PRIOR_VARIANCE * prior) / (squares + prior));
    }

    /** Forgets the rate. How much it varies is kept. */
    void reset() {
        Stream.of(period, recent, longer).forEach(sums -> Arrays.fill(sums, 0));
    }

    private double ratio(double[] sums, int numerator, int denominator) {
        double below = sums[denominator] + period[denominator];
        return below > 0 ? (sums[numerator] + period[numerator]) / below : 0;
    }

    void write(StateSink out) {
        Stream.of(period, recent, longer).forEach(out::putDoubles);
        out.putDoubles(new double[] {excess, squares, periodClicks});
    }

    void read(StateReader in) throws IOException {
        for (double[] sums : List.of(period, recent, longer)) {
            in.getSums(sums);
        }
        excess = in.getDouble();
        squares = in.getSum();
        periodClicks = in.getSum();
    }
}
