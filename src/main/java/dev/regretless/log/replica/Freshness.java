package dev.regretless.log.replica;

import dev.regretless.log.Log;
import dev.regretless.state.BadStateException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * When a state was last known to have all of its log. A reader that is cut off sees the same as one whose log is quiet,
 * so the log is asked for its end again and again. The state is current as of a question once it reaches the answer.
 */
final class Freshness {
    private static final int MAX_MARKS = 1024;

    /** The ends that have not been reached yet, oldest first. */
    private final Deque<Mark> marks = new ArrayDeque<>();

    private final LongSupplier position;
    private boolean asking;
    private boolean answered;
    private long currentAt = System.nanoTime();
    private long activeAt = currentAt;
    private long heardAt = currentAt;
    private long lastPosition;
    private volatile @Nullable BadStateException loss;

    private record Mark(long askedAt, long end) {}

    Freshness(LongSupplier position) {
        this.position = position;
    }

    /** Asks the log, unless the last question is still open. {@code busy} is whether the writer has work in hand. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
    synchronized void probe(Log log, boolean busy) {
        long now = System.nanoTime();
        if (busy || position.getAsLong() != lastPosition) {
            activeAt = now;
            lastPosition = position.getAsLong();
        }
        if (!asking) {
            asking = true;
            log.askEnd().whenComplete((end, failure) -> hear(now, end, failure));
        }
    }

    private synchronized void hear(long askedAt, @Nullable Long end, @Nullable Throwable failure) {
        asking = false;
        answered = end != null;
        if (end != null) {
            heardAt = askedAt;
            if (marks.size() == MAX_MARKS) {
                marks.removeLast();
            }
            marks.add(new Mark(askedAt, end));
            settle();
        } else if (failure instanceof BadStateException gone) {
            loss = gone;
        }
    }

    private void settle() {
        while (!marks.isEmpty() && marks.getFirst().end <= position.getAsLong()) {
            currentAt = Math.max(currentAt, marks.removeFirst().askedAt);
        }
    }

    /** Says that the state has just read its log to the end. */
    synchronized void caughtUp() {
        marks.clear();
        currentAt = System.nanoTime();
        heardAt = currentAt;
        loss = null;
    }

    void requireLog() throws BadStateException {
        BadStateException gone = loss;
        if (gone != null) {
            throw gone;
        }
    }

    synchronized Duration staleness() {
        settle();
        return Duration.ofNanos(System.nanoTime() - currentAt);
    }

    /** How long the oldest record that is known to be unread has waited, at least. It is 0 while the log is down. */
    synchronized Duration behind() {
        settle();
        return marks.isEmpty() || !answered
                ? Duration.ZERO
                : Duration.ofNanos(System.nanoTime() - marks.getFirst().askedAt);
    }

    /** How long the log has not answered, or the state has been behind it and idle. A slow writer is in touch. */
    synchronized Duration outOfTouch() {
        settle();
        return Duration.ofNanos(System.nanoTime() - Math.min(heardAt, Math.max(currentAt, activeAt)));
    }
}
