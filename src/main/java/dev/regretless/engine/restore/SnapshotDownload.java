package dev.regretless.engine.restore;

import dev.regretless.join.PendingRows;
import dev.regretless.log.Log;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.state.StateWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** A stored snapshot on its way out. The rows that it has in the log are added, so that the copy is a whole backup. */
public final class SnapshotDownload implements Closeable {
    private final InputStream stored;
    private final SnapshotId id;
    private final @Nullable Log log;
    private final Closeable unpruned;

    /**
     * Takes over a stream and a hold on pruning.
     *
     * @param log where the rows are, or null to leave them out
     */
    public SnapshotDownload(InputStream stored, SnapshotId id, @Nullable Log log, Closeable unpruned) {
        this.stored = stored;
        this.id = id;
        this.log = log;
        this.unpruned = unpruned;
    }

    public void writeTo(OutputStream out) throws IOException {
        if (log == null) {
            stored.transferTo(out);
            return;
        }
        try (var rows = new TrailingReader(log)) {
            StateReader.read(stored, in -> {
                StateWriter.write(out, in.level(), sink -> copy(in, rows, sink));
                return true;
            });
        }
    }

    private void copy(StateReader in, TrailingReader rows, StateSink out) {
        try {
            in.copyRestTo(out);
            PendingRows.appendLogged(out, after -> rows.nextBefore(Math.max(id.logFrom(), after + 1), id.position()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        try (unpruned) {
            stored.close();
        }
    }
}
