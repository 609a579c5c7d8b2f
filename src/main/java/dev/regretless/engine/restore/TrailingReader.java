package dev.regretless.engine.restore;

import dev.regretless.feature.Feed;
import dev.regretless.join.RowLog;
import dev.regretless.log.Log;
import dev.regretless.log.replica.Outbox;
import dev.regretless.model.Event;
import dev.regretless.state.BadStateException;
import dev.regretless.state.FormatLevel;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A second cursor on a model's log, which trails the writer's by the click window. For one thread. */
public final class TrailingReader implements RowLog, Closeable {
    private static final Duration POLL = Duration.ofMillis(500);
    private static final int MAX_EMPTY_POLLS = 10;

    /** Over a longer gap it is cheaper to open the log again than to read through. */
    private static final int MAX_SKIPPED_RECORDS = 10_000;

    private final Log log;
    private final ArrayDeque<Log.Entry> fetched = new ArrayDeque<>();
    private Log.@Nullable Reader reader;

    /** The position of the next record that would be handed out. */
    private long position;

    public TrailingReader(Log log) {
        this.log = log;
    }

    @Override
    public Rows next(long from) throws IOException {
        Rows rows = nextBefore(from, Long.MAX_VALUE);
        return Objects.requireNonNull(rows);
    }

    /** The first record of impressions from {@code from} on and before {@code end}, or null if there is none. */
    public @Nullable Rows nextBefore(long from, long end) throws IOException {
        for (long wanted = from; wanted < end; wanted++) {
            Log.Entry record = read(wanted);
            if (decode(record) instanceof Event.Rows rows && rows.feed() == Feed.IMPRESSIONS) {
                return new Rows(wanted, rows.batch());
            }
        }
        return null;
    }

    /** Returns null for a record that the writer could not decode either, and that an undo has therefore left out. */
    private static @Nullable Event decode(Log.Entry record) throws IOException {
        try {
            return StoredState.event(Outbox.event(record), FormatLevel.NEWEST).event();
        } catch (RuntimeException neverApplied) {
            return null;
        }
    }

    private Log.Entry read(long wanted) throws IOException {
        if (wanted < position || wanted - position > MAX_SKIPPED_RECORDS) {
            close();
        }
        if (reader != null && wanted > position) {
            try {
                return readOn(wanted);
            } catch (BadStateException e) {
                // The records in between were not needed, and may have been pruned.
                close();
            }
        }
        return readOn(wanted);
    }

    private Log.Entry readOn(long wanted) throws IOException {
        if (reader == null) {
            reader = log.read(wanted);
            position = wanted;
        }
        for (int emptyPolls = 0; emptyPolls < MAX_EMPTY_POLLS; ) {
            Log.Entry record = fetched.pollFirst();
            if (record == null) {
                emptyPolls = fetched.addAll(reader.next(POLL)) ? 0 : emptyPolls + 1;
            } else if (position++ == wanted) {
                return record;
            }
        }
        throw new IOException("the log did not give record " + wanted + " again");
    }

    /** It may be used again afterwards. */
    @Override
    public void close() throws IOException {
        Log.Reader open = reader;
        reader = null;
        fetched.clear();
        if (open != null) {
            open.close();
        }
    }
}
