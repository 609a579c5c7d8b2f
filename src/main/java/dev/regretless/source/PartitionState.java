package dev.regretless.source;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** How far one partition of a source has been read, by offset and in event time. */
final class PartitionState {
    private static final long NOT_STALLED = -1;

    private final PartitionSilence silence = new PartitionSilence();
    private long offset = SourceStep.NO_OFFSET;
    private boolean caughtUp;

    /**
     * The time of the partition's next unread message. If it has none, the time of the newest click in any partition
     * when this one was last found empty.
     */
    private long time;

    private long lastClickTime;
    private long incompleteBefore;

    /**
     * Whether offsets have been skipped, and no message has been read since. The time of the next message may show that
     * the gap ends sooner than {@link #incompleteBefore} says.
     */
    private boolean jumped;

    /** This field and the next two are times on the model's clock, and not event times. */
    private long caughtUpAt;

    private long lastClickAt;
    private long stalledAt = NOT_STALLED;

    /** Whether the partition has been given up as out of use, so that its silence holds up no learning. */
    private boolean excused;

    long offset() {
        return offset;
    }

    void jump(SourceStep.Jump jump) {
        offset = jump.to();
        caughtUp = false;
        jumped = jump.incompleteBefore() > 0;
        markIncompleteBefore(jump.incompleteBefore());
    }

    /** {@code newest} is the time of the model's newest click from any source. */
    void move(SourceStep.Move move, long newest, long now) {
        offset = move.to();
        caughtUp = move.caughtUp();
        // Behind an open transaction nothing can be seen, and the partition stays where it was.
        boolean blind = move.firstTime() == Long.MAX_VALUE && move.to() == move.from();
        time = caughtUp ? newest : Math.max(blind ? time : 0, move.nextTime());
        caughtUpAt = caughtUp ? now : caughtUpAt;
        if (jumped && move.firstTime() != Long.MAX_VALUE) {
            incompleteBefore = Math.min(incompleteBefore, move.firstTime());
            jumped = false;
        }
    }

    void markIncompleteBefore(long gapEnd) {
        incompleteBefore = Math.max(incompleteBefore, gapEnd);
    }

    /**
     * Counts a click of another partition. While another pod has a backlog of this one, it is not silent: its clicks
     * wait for their turn.
     */
    void addOtherClick(long clickTime, boolean sameReader) {
        if (clickTime > lastClickTime && (sameReader || caughtUp)) {
            silence.addOther();
        }
    }

    /** {@code newest} is the time of the source's newest click before this one. */
    void addClick(long clickTime, long newest, long now) {
        silence.addOwn(stalledAt != NOT_STALLED && clickTime - lastClickTime < (newest - lastClickTime) / 2);
        lastClickTime = clickTime;
        lastClickAt = now;
        stalledAt = NOT_STALLED;
        excused = false;
    }

    PartitionSilence silence() {
        return silence;
    }

    /** Decides whether it has stalled. After {@code patience}, it is taken to be out of use. */
    void judge(double tolerance, long patience, long now) {
        if (stalledAt == NOT_STALLED && caughtUp && !excused && (double) silence.silence() > tolerance) {
            stalledAt = now;
        } else if (isStalled() && now - stalledAt >= patience) {
            excuse();
        }
    }

    void excuse() {
        if (isStalled()) {
            excused = true;
            stalledAt = NOT_STALLED;
        }
    }

    private boolean isStalled() {
        return stalledAt != NOT_STALLED && caughtUp;
    }

    /** When it was last known to have no unread message, on the model's clock. */
    long heardAt() {
        return stalledAt == NOT_STALLED ? caughtUpAt : Math.min(caughtUpAt, lastClickAt);
    }

    long incompleteBefore() {
        return incompleteBefore;
    }

    SourceStatus.Partition status() {
        return new SourceStatus.Partition(offset, isStalled() ? lastClickTime : time, caughtUp, isStalled());
    }

    void write(StateSink out) {
        out.putLong(offset);
        Stream.of(caughtUp, jumped, excused).forEach(out::putBoolean);
        LongStream.of(time, lastClickTime, incompleteBefore, caughtUpAt, lastClickAt, stalledAt)
                .forEach(out::putTime);
        silence.write(out);
    }

    static PartitionState read(StateReader in) throws IOException {
        var state = new PartitionState();
        state.offset = in.getLong();
        state.caughtUp = in.getBoolean();
        state.jumped = in.getBoolean();
        state.excused = in.getBoolean();
        state.time = in.getTotal();
        state.lastClickTime = in.getTotal();
        state.incompleteBefore = in.getTotal();
        state.caughtUpAt = in.getTotal();
        state.lastClickAt = in.getTotal();
        state.stalledAt = in.getLong();
        state.silence.read(in);
        return state;
    }
}
