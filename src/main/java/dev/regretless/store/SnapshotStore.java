package dev.regretless.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Where snapshots are kept: immutable files, each with a name within its stream. */
public interface SnapshotStore extends Closeable {
    /** A new, empty local file to write a snapshot to. The caller deletes it if it is still there afterwards. */
    Path stage() throws IOException;

    /** Stores a staged file durably. It is listed whole or not at all. */
    void commit(String stream, String name, Path staged) throws IOException;

    List<String> list(String stream) throws IOException;

    /** Opens a snapshot, or throws {@link NoSuchFileException}. */
    InputStream open(String stream, String name) throws IOException;

    /** Deleting what is not there is no error. */
    void delete(String stream, String name) throws IOException;

    /** The streams that have, or have had, any snapshots. */
    Set<String> streams() throws IOException;

    void deleteStream(String stream) throws IOException;

    /** Where an operator would find it. */
    String describe(String stream, String name);
}
