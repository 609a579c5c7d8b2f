package dev.regretless.log.replica;

import java.io.IOException;

/** Work that has a result, and may fail on storage. */
public interface StorageWork<T> {
    T run() throws IOException;
}
