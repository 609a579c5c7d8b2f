package dev.regretless.store.file;

import dev.regretless.store.Log;
import dev.regretless.store.Logs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;

/** Logs as segment files, in a directory for each stream. */
public final class FileLogs implements Logs {
    public static final long SEGMENT_BYTES = 64L << 20;

    private final Path root;
    private final long segmentBytes;

    public FileLogs(Path root, long segmentBytes) {
        this.root = root;
        this.segmentBytes = segmentBytes;
    }

    @Override
    public void create(String stream) throws IOException {
        Path directory = root.resolve(stream);
        Durable.createDirectories(directory);
        if (Segment.list(directory).isEmpty()) {
            Segment.create(directory, 0);
        }
    }

    @Override
    public Log open(String stream) throws IOException {
        return new FileLog(root.resolve(stream), segmentBytes);
    }

    /** The log as it lies, with a torn last write left in place and reported to {@code notes}. It cannot be written. */
    public Log inspect(String stream, Consumer<String> notes) throws IOException {
        return FileLog.readOnly(root.resolve(stream), notes);
    }

    @Override
    public Set<String> list() throws IOException {
        return Set.copyOf(Durable.names(root));
    }

    @Override
    public void delete(String stream) throws IOException {
        Durable.deleteDirectory(root.resolve(stream));
    }

    @Override
    public void close() {}
}
