package dev.regretless.store;

import dev.regretless.state.BadStateException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Set;

/** Where logs are kept. Stream names are made of {@code a-z 0-9 _ - .} and are safe in paths. */
public interface Logs extends Closeable {
    /** Durably makes an empty log, unless there is one. */
    void create(String stream) throws IOException;

    /**
     * Opens a log, and never makes one.
     *
     * @throws BadStateException if it is missing or damaged
     */
    Log open(String stream) throws IOException;

    Set<String> list() throws IOException;

    /** Deleting what is not there is no error. */
    void delete(String stream) throws IOException;
}
