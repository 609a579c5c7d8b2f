package dev.regretless.log.file;

import dev.regretless.log.Log;
import dev.regretless.log.Logs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Logs as segment files, in a directory for each stream. */
public final class FileLogs implements Logs {
    public static final long SEGMENT_BYTES = 64L << 20;

    private final Path root;
    private final long segmentBytes;
    private final @Nullable Consumer<String> inspector;

    public FileLogs(Path root, long segmentBytes) {
        this(root, segmentBytes, null);
    }

    /**
     * If {@code inspector} is not null, logs are opened read-only and unrepaired, and torn writes are reported to it.
     */
    FileLogs(Path root, long segmentBytes, @Nullable Consumer<String> inspector) {
        this.root = root;
        this.segmentBytes = segmentBytes;
        this.inspector = inspector;
    }

    @Override
    public void create(String stream) throws IOException {
        Path directory = root.resolve(stream);
        Durable.createStream(directory);
        if (Segment.list(directory).isEmpty()) {
            Segment.create(directory, 0);
        }
    }

    @Override
    public Log open(String stream) throws IOException {
        return inspector == null
                ? new FileLog(root.resolve(stream), segmentBytes)
                : FileLog.readOnly(root.resolve(stream), inspector);
    }

    @Override
    public Set<String> list() throws IOException {
        return Set.copyOf(Durable.names(root));
    }

    @Override
    public String describe(String stream) {
        return root.resolve(stream).toString();
    }

    @Override
    public void delete(String stream) throws IOException {
        Durable.deleteDirectory(root.resolve(stream));
    }

    @Override
    public void close() {}
}
