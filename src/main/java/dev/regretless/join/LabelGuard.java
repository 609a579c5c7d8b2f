package dev.regretless.join;

import dev.regretless.feature.Example;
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

    /**
     * A row of counts is one kind of traffic. A block with counts needs this many rows to be a mix, as other blocks
     * are.
     */
    private static final int MIXED_ROWS = 32;

    /** Even then it may be one campaign's rows, so it takes three such blocks to raise the alarm. */
    private static final double MAX_COUNTS_EVIDENCE = 0.4 * Cusum.CEILING;

    private final ClickBaseline baseline = new ClickBaseline();
    private final Cusum test = new Cusum();
    private double examples;
    private double score;
    private double clicks;

    /** The forecast for one example. It is not renewed under doubt, because the learner soon follows a fault. */
    private double rate;

    private long healthyAt;

    /** The rows of this block, from its first row of counts on. */
    private int sinceCounts;

    ClickBaseline baseline() {
        return baseline;
    }

    void add(Example row, double otherWeight, double probability, long wallTime) {
        double clickWeight = row.clicks() * row.weight();
        double weight = clickWeight + row.others() * otherWeight;
        examples += weight;
        score += weight * probability;
        clicks += clickWeight;
        if (sinceCounts > 0 || row.hasCounts()) {
            sinceCounts = Math.min(MIXED_ROWS, sinceCounts + 1);
        }
        boolean mixed = sinceCounts == 0 || sinceCounts == MIXED_ROWS;
        if (mixed && (rate > 0 ? examples * rate >= BLOCK_CLICKS : clicks > 0)) {
            endBlock(wallTime);
        }
    }

    private void endBlock(long wallTime) {
        if (baseline.isReady()) {
            rate = test.sum() == 0 ? baseline.forecast(examples, score, examples) / examples : rate;
            double evidence = baseline.evidence(examples * rate, clicks, 0);
            test.add(sinceCounts > 0 ? Math.min(evidence, MAX_COUNTS_EVIDENCE) : evidence);
        }
        if (!test.alarm()) {
            healthyAt = wallTime;
            baseline.add(
                    examples, clicks, examples, clicks, score, Math.max(examples * rate, BLOCK_CLICKS) / PERIOD_CLICKS);
        } else if (Math.abs(wallTime - healthyAt) >= MAX_ALARM_MILLIS) {
            accept();
        }
        examples = 0;
        score = 0;
        clicks = 0;
        sinceCounts = 0;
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
        out.putLong(sinceCounts);
    }

    void read(StateReader in) throws IOException {
        baseline.read(in);
        test.read(in);
        examples = in.getSum();
        score = in.getSum();
        clicks = in.getSum();
        rate = in.getSum();
        healthyAt = in.getLong();
        sinceCounts = in.getCount(MIXED_ROWS);
    }
}
