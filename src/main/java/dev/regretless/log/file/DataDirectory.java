package dev.regretless.log.file;

import dev.regretless.log.Logs;
import dev.regretless.log.SnapshotStore;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A data directory, which is locked against other processes while it is open. */
public final class DataDirectory implements Closeable {
    /**
     * The directories that this process has locked. Closing any channel to a file releases the whole process's lock on
     * it, so a lock file must never be opened twice.
     */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path root;
    private final FileChannel lock;

    private DataDirectory(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    public static DataDirectory open(Path directory) throws IOException {
        Durable.createDirectories(directory.toAbsolutePath());
        Path root = directory.toRealPath();
        var inUse = new IOException("the data directory " + root + " is in use by another Regretless process");
        if (!HELD.add(root)) {
            throw inUse;
        }
        try {
            FileChannel lock =
                    FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw inUse;
            }
            return new DataDirectory(root, lock);
        } catch (IOException e) {
            HELD.remove(root);
            throw e;
        }
    }

    public Logs logs() {
        return new FileLogs(root.resolve("logs"), FileLogs.SEGMENT_BYTES);
    }

    /** Opens the logs read-only. A torn write that startup would truncate is kept, and reported to {@code notes}. */
    public Logs inspect(Consumer<String> notes) {
        return new FileLogs(root.resolve("logs"), 0, notes);
    }

    public SnapshotStore snapshots() {
        return new DirectoryStore(root.resolve("snapshots"));
    }

    @Override
    public void close() throws IOException {
        lock.close();
        HELD.remove(root);
    }
}
