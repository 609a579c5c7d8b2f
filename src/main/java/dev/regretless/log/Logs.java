package dev.regretless.log;

import dev.regretless.state.BadStateException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Set;

/** Where logs are kept. Stream names are made of {@code a-z 0-9 _ - .} and are safe in paths. */
public interface Logs extends Closeable {
    /** Durably creates an empty log, unless it already exists. */
    void create(String stream) throws IOException;

    /**
     * Opens an existing log.
     *
     * @throws BadStateException if it is missing or damaged
     */
    Log open(String stream) throws IOException;

    Set<String> list() throws IOException;

    /** Returns the log's folder or topic, for messages to operators. */
    String describe(String stream);

    /** Deletes a log, and does nothing if it does not exist. */
    void delete(String stream) throws IOException;
}
