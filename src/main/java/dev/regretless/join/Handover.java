package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;

/** Builds a {@link ClickJoin} from the contents of the join of format level 1, which are given oldest first. */
public final class Handover {
    private static final int BATCH_BYTES = 1 << 17;

    private final JoinState join;
    private final Arrival now;
    private ExampleBatch batch = new ExampleBatch(BATCH_BYTES);

    /** Goes on from the old join's counts, and from its recent clicks and examples as the healthy past. */
    public Handover(JoinStatus old, double clicks, double examples, Arrival now, JoinSettings settings) {
        this.join = new JoinState(settings);
        this.now = now;
        join.dropped = old.withheld();
        join.earlyClicks.addOrphans(old.orphans());
        join.flow.adopt(old, examples > 0 ? clicks / examples : 0);
        // The old join kept one rate for both sources.
        (old.pending() > 0 ? join.guard.baseline() : join.labels.baseline()).seed(examples, clicks);
    }

    /** Adds an impression. Of one that is not pending, only the id is used. */
    public void addImpression(Example row, long arrival, Handling handling, boolean clicked, boolean pending) {
        long wallTime = now.wallTime() - (now.elapsed() - arrival);
        long entry = join.impressions.add(row, new Arrival(arrival, wallTime, Arrival.NO_LOG), handling);
        if (clicked) {
            join.impressions.markClick(entry, true, ClickCurve.NO_BIN);
            join.flow.adoptClick(entry, arrival);
        }
        if (!pending) {
            join.head = entry + 1;
            return;
        }
        batch.add(row);
        if (batch.byteCount() >= BATCH_BYTES / 2) {
            join.rows.carry(batch);
            batch = new ExampleBatch(BATCH_BYTES);
        }
    }

    public void addEarlyClick(long id, long arrival, boolean joined, boolean waiting) {
        join.earlyClicks.adopt(id, arrival, joined, waiting);
    }

    public ClickJoin finish() {
        if (batch.count() > 0) {
            join.rows.carry(batch);
        }
        join.guard.startAt(join.head);
        return new ClickJoin(join);
    }
}
