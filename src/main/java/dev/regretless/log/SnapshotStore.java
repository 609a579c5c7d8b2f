package dev.regretless.log;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Where snapshots are kept: immutable files, each with a name within its stream. */
public interface SnapshotStore extends Closeable {
    /** Creates an empty local file to write a snapshot to. The caller deletes it afterwards if it still exists. */
    Path stage() throws IOException;

    /** Stores a staged file durably and atomically, so that a partial snapshot is never listed. */
    void commit(String stream, String name, Path staged) throws IOException;

    List<String> list(String stream) throws IOException;

    /** Opens a snapshot, or throws {@link NoSuchFileException}. */
    InputStream open(String stream, String name) throws IOException;

    /** Deletes a snapshot, and does nothing if it does not exist. */
    void delete(String stream, String name) throws IOException;

    /** The streams that have, or have had, any snapshots. */
    Set<String> streams() throws IOException;

    void deleteStream(String stream) throws IOException;

    /** Returns the snapshot's path or URL, for messages to operators. */
    String describe(String stream, String name);
}
