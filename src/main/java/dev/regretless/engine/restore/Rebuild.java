package dev.regretless.engine.restore;

import dev.regretless.input.Refusal;
import dev.regretless.join.RowLog;
import dev.regretless.log.Log;
import dev.regretless.log.replica.Outbox;
import dev.regretless.model.Delivery;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.Model;
import dev.regretless.model.TimedEvent;
import dev.regretless.threads.CooperativeYield;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Applies part of a log to a model that is not serving, leaving some ranges of events out. */
public final class Rebuild {
    private static final Duration STALLED = Duration.ofSeconds(30);

    private final CooperativeYield yielding = new CooperativeYield();
    private final Model model;
    private final RestoreHistory history;
    private final EventRange range;
    private final List<EventRange> leftOut;
    private final PredictionShift.Sample latestRows = new PredictionShift.Sample();
    private long position;

    /** Starts from a model that has seen the records before {@code position}. */
    public Rebuild(Model model, long position, RestoreHistory history, EventRange range) {
        this.model = model;
        this.position = position;
        this.history = history;
        this.range = range;
        this.leftOut = new ArrayList<>(history.rangesFrom(position, range));
    }

    Model model() {
        return model;
    }

    PredictionShift.Sample latestRows() {
        return latestRows;
    }

    EventRange range() {
        return range;
    }

    long position() {
        return position;
    }

    /** Applies the records before {@code end}. */
    public void advance(Log log, long end) throws IOException {
        if (position >= end) {
            return;
        }
        try (Log.Reader records = log.read(position);
                var rows = new TrailingReader(log)) {
            for (long heard = System.nanoTime(); position < end; ) {
                for (Log.Entry record : records.next(Duration.ofSeconds(1))) {
                    if (position < end) {
                        if (!range.failed().contains(position) && !history.passesOver(position)) {
                            apply(StoredState.event(Outbox.event(record), history.level()), rows);
                        }
                        position++;
                        heard = System.nanoTime();
                    }
                }
                if (System.nanoTime() - heard > STALLED.toNanos()) {
                    throw new IOException("the log did not give record " + position);
                }
            }
        }
    }

    @SuppressWarnings("EmptyCatch")
    private void apply(TimedEvent timed, RowLog rows) throws IOException {
        if (timed.event() instanceof Event.Restore restore) {
            history.undone().stream()
                    .filter(undo -> undo.position() == position)
                    .forEach(undo -> pass(undo.range()));
            if (restore.undone().thaws()) {
                model.thaw();
            }
            return;
        }
        latestRows.add(timed.event());
        try {
            model.apply(timed, new Delivery(position, rows, leftOut, yielding::offer));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (Refusal refusedThenToo) {
            // The event was refused when it was first applied too, and changes nothing.
        }
    }

    /**
     * An earlier undo's range is already being left out, so that undo has only to raise the version.
     */
    private void pass(EventRange undone) {
        model.takeOverFrom(model, Event.Cause.UNDO);
        if (undone.thaws()) {
            leftOut.remove(undone);
        }
    }
}
