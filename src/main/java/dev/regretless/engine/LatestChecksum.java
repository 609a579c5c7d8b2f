package dev.regretless.engine;

import dev.regretless.log.replica.Replica;
import dev.regretless.state.FormatLevel;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A checksum of a model's learner that can be compared between replicas. They are seldom at one position of a busy log
 * at one moment. So each takes it after the same record, the first of every ten minutes, and when the log falls quiet.
 */
public final class LatestChecksum {
    private static final long PERIOD_MILLIS = Duration.ofMinutes(10).toMillis();

    /** A checksum pauses learning, so a quiet model takes the next only after this multiple of its duration. */
    private static final int REST_FACTOR = 200;

    /** The hexadecimal digits that a metric's floating-point value holds exactly. */
    private static final int DIGITS = 12;

    private final Replica<?> replica;
    private final ModelMachine machine;
    private volatile @Nullable Taken taken;
    private long period;
    private long seenPosition;

    /**
     * A checksum of the state that has the records before {@code position}.
     *
     * @param value the first digits of the learner's checksum
     * @param restsUntil a {@link System#nanoTime}
     */
    public record Taken(long position, long value, long restsUntil) {}

    LatestChecksum(Replica<?> replica, ModelMachine machine) {
        this.replica = replica;
        this.machine = machine;
    }

    /** It is empty at first, and until the format level is raised, before which replicas may differ. */
    public Optional<Taken> get() {
        return Optional.ofNullable(taken);
    }

    /** The writer calls this once it has applied a record. */
    void applied(long record) {
        long now = machine.latestTime() / PERIOD_MILLIS;
        if (now != period && replica.isLive()) {
            take(record + 1);
        }
        period = now;
    }

    /** Takes it if there is none, or if no record has come since the last call. For one thread. */
    void maintain() throws IOException {
        Taken last = taken;
        long position = replica.position();
        boolean due = last == null
                || (position == seenPosition && position != last.position && System.nanoTime() - last.restsUntil > 0);
        seenPosition = position;
        if (due && replica.isLive()) {
            replica.whilePaused(() -> take(replica.position()));
        }
    }

    private boolean take(long position) {
        if (machine.level() != FormatLevel.NEWEST) {
            return false;
        }
        long began = System.nanoTime();
        long value = HexFormat.fromHexDigitsToLong(machine.model().checksum(), 0, DIGITS);
        taken = new Taken(position, value, began + REST_FACTOR * (System.nanoTime() - began));
        return true;
    }
}
