package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;

/**
 * Fills a new join with impressions, clicks and counts. Impressions and clicks are each given oldest first, and the
 * ones that have stopped waiting before the others.
 */
public final class JoinLoader {
    private static final int BATCH_BYTES = 1 << 17;

    private final JoinState join;
    private ExampleBatch rows = new ExampleBatch(BATCH_BYTES);

    /**
     * What a join has counted. The names are those of {@link JoinStatus}.
     *
     * @param recentClicks with {@code recentExamples}, the healthy past that the guard starts from
     */
    public record Counts(
            long joined,
            long late,
            long orphans,
            long withheld,
            long[] delays,
            double missingClicks,
            double recentClicks,
            double recentExamples) {}

    JoinLoader(JoinState join) {
        this.join = join;
    }

    /** Adds an impression that has been learned or dropped, of which only the id is kept. */
    public void addReleased(Example impression, Arrival arrival, ArrivalDecision handling, boolean clicked) {
        add(impression, arrival, handling, clicked);
        join.head = join.impressions.end();
        join.guard.startAt(join.head);
    }

    /** Adds a pending impression, whose features are in no log. */
    public void addPending(Example impression, Arrival arrival, ArrivalDecision handling, boolean clicked) {
        add(impression, arrival, handling, clicked);
        rows.add(impression);
        if (rows.byteCount() >= BATCH_BYTES / 2) {
            carryRows();
        }
    }

    private void add(Example impression, Arrival arrival, ArrivalDecision handling, boolean clicked) {
        long entry = join.impressions.add(impression, arrival, handling);
        if (clicked) {
            join.impressions.markClick(entry, true, ClickCurve.NO_BIN);
            join.flow.adoptClick(entry, arrival.elapsed());
        }
    }

    /** Adds a click that came before any impression with its id. */
    public void addEarlyClick(long id, long arrival, boolean joined, boolean waiting) {
        join.earlyClicks.adopt(id, arrival, joined, waiting);
    }

    private void carryRows() {
        if (rows.count() > 0) {
            join.rows.carry(rows);
            rows = new ExampleBatch(BATCH_BYTES);
        }
    }

    /** Ends the loading. */
    public void finish(Counts counts) {
        carryRows();
        join.dropped = counts.withheld;
        join.earlyClicks.addOrphans(counts.orphans);
        join.flow.adopt(counts);
        ClickBaseline past = join.head < join.impressions.end() ? join.guard.baseline() : join.labels.baseline();
        past.seed(counts.recentExamples, counts.recentClicks);
    }
}
