package dev.regretless.log.file;

import dev.regretless.log.SnapshotStore;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** Snapshots as files, in a directory for each stream. */
public final class DirectoryStore implements SnapshotStore {
    private static final String STAGING = ".staging";

    private final Path root;
    private final AtomicLong staged = new AtomicLong();
    private boolean swept;

    public DirectoryStore(Path root) {
        this.root = root;
    }

    @Override
    public synchronized Path stage() throws IOException {
        Path staging = root.resolve(STAGING);
        if (!swept) {
            Durable.deleteDirectory(staging);
            Files.createDirectories(staging);
            swept = true;
        }
        return Files.createFile(staging.resolve(Long.toString(staged.incrementAndGet())));
    }

    @Override
    public void commit(String stream, String name, Path file) throws IOException {
        Durable.createStream(root.resolve(stream));
        Durable.publish(file, root.resolve(stream).resolve(name));
    }

    /**
     * Also syncs the directory. Callers treat a listed snapshot as durable, but an earlier process may have been killed
     * between renaming the file and syncing the directory.
     */
    @Override
    public List<String> list(String stream) throws IOException {
        List<String> names = Durable.names(root.resolve(stream));
        if (!names.isEmpty()) {
            Durable.syncDirectory(root.resolve(stream));
        }
        return names;
    }

    @Override
    public InputStream open(String stream, String name) throws IOException {
        return new BufferedInputStream(Files.newInputStream(root.resolve(stream).resolve(name)));
    }

    @Override
    public void delete(String stream, String name) throws IOException {
        Files.deleteIfExists(root.resolve(stream).resolve(name));
    }

    @Override
    public Set<String> streams() throws IOException {
        return Durable.names(root).stream()
                .filter(name -> !name.equals(STAGING))
                .collect(Collectors.toSet());
    }

    @Override
    public void deleteStream(String stream) throws IOException {
        Durable.deleteDirectory(root.resolve(stream));
    }

    @Override
    public String describe(String stream, String name) {
        return root.resolve(stream).resolve(name).toString();
    }

    @Override
    public void close() {}
}
