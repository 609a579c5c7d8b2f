package dev.regretless.model;

import dev.regretless.join.Arrival;
import dev.regretless.join.RowLog;
import java.util.List;

/**
 * The circumstances in which an event is applied.
 *
 * @param position of its record in the log, or {@link Arrival#NO_LOG}
 * @param log where the rows of earlier impressions are read again
 * @param undone examples and impressions in these ranges keep their ids and versions, and are not learned
 * @param pause is run after each row
 * @param observer is told of each row
 */
public record Delivery(long position, RowLog log, List<EventRange> undone, Runnable pause, RowObserver observer) {
    /** For a model that is fed from no log. It keeps the rows of its pending impressions itself. */
    public static final Delivery DIRECT = new Delivery(Arrival.NO_LOG, RowLog.NONE, List.of(), () -> {});

    /** A delivery that nothing observes. */
    public Delivery(long position, RowLog log, List<EventRange> undone, Runnable pause) {
        this(position, log, undone, pause, RowObserver.NONE);
    }

    /** Whether a model at this version learns even if it is frozen. */
    boolean thaws(long version) {
        return !undone.isEmpty() && undone.stream().anyMatch(range -> range.thaws() && version >= range.after());
    }
}
