package dev.regretless.log.file;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * File operations that survive a power cut once they return. A new file name is durable only after its directory has
 * been synced.
 */
final class Durable {
    private static final boolean WINDOWS = File.separatorChar == '\\';

    private Durable() {}

    /** Makes the directories that are missing. */
    static void createDirectories(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            createDirectories(requireNonNull(directory.getParent()));
            createDirectory(directory);
        }
    }

    /**
     * Creates and syncs a stream's directory and its parent. Both are synced even if they exist, because an earlier
     * attempt may have stopped before its sync.
     */
    static void createStream(Path directory) throws IOException {
        createDirectory(requireNonNull(directory.getParent()));
        createDirectory(directory);
    }

    private static void createDirectory(Path directory) throws IOException {
        Files.createDirectories(directory);
        syncDirectory(requireNonNull(directory.toAbsolutePath().getParent()));
    }

    /** Syncs a finished file, renames it atomically, and syncs the directory. */
    static void publish(Path finished, Path target) throws IOException {
        try (FileChannel file = FileChannel.open(finished, StandardOpenOption.WRITE)) {
            file.force(true);
        }
        Files.move(finished, target, StandardCopyOption.ATOMIC_MOVE);
        syncDirectory(requireNonNull(target.getParent()));
    }

    static void syncDirectory(Path directory) throws IOException {
        // Windows cannot open a directory, and its file system journals renames itself.
        if (!WINDOWS) {
            try (FileChannel names = FileChannel.open(directory, StandardOpenOption.READ)) {
                names.force(true);
            }
        }
    }

    /** The names in a directory, sorted, or none if it is not there. */
    static List<String> names(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    /** Deletes a directory of files. */
    static void deleteDirectory(Path directory) throws IOException {
        for (String name : names(directory)) {
            Files.deleteIfExists(directory.resolve(name));
        }
        Files.deleteIfExists(directory);
    }
}
