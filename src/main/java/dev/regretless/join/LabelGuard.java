package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.time.Duration;

/**
 * Applies the test of {@link ClickGuard} to examples that come with their labels. Those are the caller's word and are
 * always learned, so this only raises an alarm. The alarm ends when the clicks are back, or after an hour.
 */
final class LabelGuard {
    /** Examples are judged in blocks that should have about this many clicks. */
    private static final double BLOCK_CLICKS = 3;

    private static final double PERIOD_CLICKS = 100;
    private static final long MAX_ALARM_MILLIS = Duration.ofHours(1).toMillis();

    private final ClickBaseline baseline = new ClickBaseline();
    private final Cusum test = new Cusum();
    private double examples;
    private double score;
    private double clicks;

    /** The forecast for one example. It is not renewed under doubt, because the learner soon follows a fault. */
    private double rate;

    private long healthyAt;

    ClickBaseline baseline() {
        return baseline;
    }

    void add(boolean click, double weight, double probability, long wallTime) {
        examples += weight;
        score += weight * probability;
        clicks += click ? weight : 0;
        if (rate > 0 ? examples * rate >= BLOCK_CLICKS : click) {
            endBlock(wallTime);
        }
    }

    private void endBlock(long wallTime) {
        if (baseline.isReady()) {
            rate = test.sum() == 0 ? baseline.forecast(examples, score) / examples : rate;
            test.add(baseline.evidence(examples * rate, clicks, 0));
        }
        if (!test.alarm()) {
            healthyAt = wallTime;
            baseline.add(examples, score, clicks);
            baseline.endPeriod(PERIOD_CLICKS);
        } else if (Math.abs(wallTime - healthyAt) >= MAX_ALARM_MILLIS) {
            accept();
        }
        examples = 0;
        score = 0;
        clicks = 0;
    }

    boolean alarm() {
        return test.alarm();
    }

    /** Begins a new healthy past. */
    void accept() {
        baseline.reset();
        test.reset();
        rate = 0;
    }

    void write(StateSink out) {
        baseline.write(out);
        test.write(out);
        out.putDoubles(new double[] {examples, score, clicks, rate});
        out.putTime(healthyAt);
    }

    void read(StateReader in) throws IOException {
        baseline.read(in);
        test.read(in);
        examples = in.getSum();
        score = in.getSum();
        clicks = in.getSum();
        rate = in.getSum();
        healthyAt = in.getLong();
    }
}
