package dev.regretless.join;

import dev.regretless.measure.anomaly.ClickTests;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The click rate of the healthy past, and the evidence that some traffic falls short of it.
 *
 * <p>The forecast is the least of the long-run rate, the recent one, and the model's own probabilities times their
 * recent ratio to the clicks. A lost click is missing from all, while a burst or a new mix of traffic is explained by
 * one. Real traffic varies more than Poisson allows, so the evidence is divided by a dispersion, which is measured over
 * periods of about a window. The steadier the traffic, the smaller the loss that is tested for.
 */
final class ClickBaseline {

    private static final double LEAST_CLICKS = 30;
    /** A short past may have been lucky, so the forecast leaves out this many of its clicks. */
    private static final double LUCKY_CLICKS = 12;
    /** Each memory lasts for at least so many clicks, and at least so many windows. */
    private static final double RECENT_CLICKS = 200;

    private static final double RECENT_WINDOWS = 2;
    private static final double LONGER_CLICKS = 1000;
    private static final double LONGER_WINDOWS = 16;
    private static final double NEARLY_ALL = 0.8;
    /** A recent rate beyond so many times the long-run one is a burst, whose end says nothing of the variance. */
    private static final double BURST = 1.3;

    private static final double VARIANCE_PERIODS = 100;
    /** The variance of the true rate from period to period, relative to its square: at first, and at least. */
    private static final double PRIOR_VARIANCE = 0.005;

    private static final double PRIOR_PERIODS = 4;
    private static final double MIN_VARIANCE = 0.002;
    /** The loss that is tested for is this many standard deviations of a period, within bounds. */
    private static final double DEVIATIONS = 4;

    private static final double MIN_LOSS = 0.3;
    private static final double MAX_LOSS = 0.5;

    /** All rows lately, the familiar ones lately that a warm model scored, and the familiar ones over a longer time. */
    private final Sums recent = new Sums();

    private final Sums scored = new Sums();
    private final Sums longer = new Sums();
    /** The period under way: its windows, its forecast and its clicks. */
    private final Sums period = new Sums();
    /**
     * The recent rate when it began, or 0. A forecast that followed the period itself, or that lagged behind a rising
     * rate, would hardly ever be missed, and so would make any traffic look steady.
     */
    private double periodRate;

    /** The last period's forecast, the squared forecasts, and the squared shortfalls beyond Poisson's. */
    private double size;

    private double squares;
    private double excess;
    private double renewals;

    private static final class Sums {
        double base;
        double clicks;
        double score;

        void add(double kept, double moreBase, double moreClicks, double moreScore) {
            base = kept * base + moreBase;
            clicks = kept * clicks + moreClicks;
            score = kept * score + moreScore;
        }

        double rate() {
            return base > 0 ? clicks / base : 0;
        }
    }

    /**
     * Adds healthy traffic that lasted for some windows: all of it, and its familiar rows. {@code score} is their sum
     * of probabilities, or NaN.
     */
    void add(double allRows, double allClicks, double examples, double clicks, double score, double lasted) {
        double windows = Math.min(1, lasted);
        double expected = isReady() ? examples * longer.rate() : 0;
        if (periodRate == 0 && isReady()) {
            periodRate = withoutLuck(Math.min(BURST * longer.rate(), recent.rate()));
        }
        period.add(1, windows, clicks, periodRate > 0 ? examples * periodRate : clicks);
        if (period.base >= 1 && period.score >= LEAST_CLICKS) {
            // Only shortfalls are measured, and doubled, since a burst of clicks says nothing about false alarms.
            double shortfall = Math.max(0, period.score - period.clicks);
            size = period.score;
            excess += 2 * shortfall * shortfall - size - excess / VARIANCE_PERIODS;
            squares += size * size - squares / VARIANCE_PERIODS;
            period.add(0, 0, 0, 0);
            periodRate = 0;
        }

        double kept = 1 - Math.min(allRows * rate() / RECENT_CLICKS, windows / RECENT_WINDOWS);
        renewals += 1 - kept;
        recent.add(kept, allRows, allClicks, 0);
        longer.add(1 - Math.min(expected / LONGER_CLICKS, windows / LONGER_WINDOWS), examples, clicks, 0);
        if (!Double.isNaN(score)) {
            scored.add(kept, examples, clicks, score);
        }
    }

    /** How often the recent past has been replaced by what was learned since. */
    double renewals() {
        return renewals;
    }

    /** Whether there is a healthy past to judge by. */
    boolean isReady() {
        return longer.clicks >= LEAST_CLICKS;
    }

    /** The recent click rate, or 0 if it is not known. */
    double rate() {
        return isReady() ? recent.rate() : 0;
    }

    /** Whether the clicks and the model's probabilities have both, for some time, been at least at a rate. */
    boolean isAtLeast(double rate) {
        return longer.clicks >= RECENT_CLICKS
                && scored.clicks >= LEAST_CLICKS
                && Math.min(scored.clicks, scored.score) >= rate * scored.base;
    }

    /** The clicks that so many familiar rows should have, with this sum of probabilities or NaN, among all rows. */
    double forecast(double examples, double score, double allRows) {
        double least = examples * longer.rate();
        if (!Double.isNaN(score) && scored.clicks >= LEAST_CLICKS) {
            least = Math.min(least, score * scored.clicks / scored.score);
        }
        if (examples >= NEARLY_ALL * allRows) {
            least = Math.min(least, examples * recent.rate());
        }
        return withoutLuck(least);
    }

    private double withoutLuck(double forecast) {
        return forecast * (1 - LUCKY_CLICKS / longer.clicks);
    }

    /** In nats, and positive for a fault. {@code pace} is the clicks that a window of such traffic would have. */
    double evidence(double forecast, double clicks, double pace) {
        double periodClicks = Math.max(1, Math.max(size, pace));
        double prior = PRIOR_PERIODS * periodClicks * periodClicks;
        double variance = Math.max(MIN_VARIANCE, (excess + PRIOR_VARIANCE * prior) / (squares + prior));
        double loss = Math.max(MIN_LOSS, Math.min(MAX_LOSS, DEVIATIONS * Math.sqrt(variance + 1 / periodClicks)));
        return ClickTests.likelihoodRatio(clicks, forecast, 1 - loss, 1) / (1 + variance * periodClicks);
    }

    /** Forgets the rate. How much it varies is kept. */
    void reset() {
        Stream.of(recent, scored, longer, period).forEach(sums -> sums.add(0, 0, 0, 0));
        periodRate = 0;
    }

    void write(StateSink out) {
        Stream.of(recent, scored, longer, period)
                .forEach(sums -> out.putDoubles(new double[] {sums.base, sums.clicks, sums.score}));
        out.putDoubles(new double[] {periodRate, size, squares, excess, renewals});
    }

    void read(StateReader in) throws IOException {
        for (Sums sums : List.of(recent, scored, longer, period)) {
            sums.add(0, in.getSum(), in.getSum(), in.getSum());
        }
        periodRate = in.getSum();
        size = in.getSum();
        squares = in.getSum();
        excess = in.getDouble();
        renewals = in.getSum();
    }
}
