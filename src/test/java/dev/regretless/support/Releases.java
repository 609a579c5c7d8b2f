package dev.regretless.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Earlier releases: what they stored, and their jars, which are built from the repository's history. */
public final class Releases {
    public static final Path FIXTURES = Path.of("src/test/resources/released");
    private static final Map<String, String> COMMITS = Map.of(
            "0.1.0", "032882e6822993a988b20650e680fcbb341c3e7e",
            "0.2.0", "0c987303a1e8707a0a3abb3a3ba191b1107fc500");

    private Releases() {}

    /** Unpacks a data directory, such as {@code 0.2.0} or {@code 0.2.0/cases}. */
    public static Path data(String fixture, Path to) throws IOException {
        return unzip(FIXTURES.resolve(fixture).resolve("data.zip"), to);
    }

    public static Path unzip(Path archive, Path to) throws IOException {
        try (var zip = FileSystems.newFileSystem(archive)) {
            return copy(zip.getPath("/"), to);
        }
    }

    public static void zip(Path directory, Path archive) throws IOException {
        try (var zip = FileSystems.newFileSystem(archive, Map.of("create", "true"))) {
            copy(directory, zip.getPath("/"));
        }
    }

    /** Copies a data directory, as a kill would leave it. */
    public static Path copy(Path from, Path to) throws IOException {
        for (Path file : files(from)) {
            Path target = to.resolve(from.relativize(file).toString());
            Files.createDirectories(target.getParent());
            Files.copy(file, target);
        }
        return to;
    }

    public static List<Path> files(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    /** Leaves a data directory its logs, and only the snapshots that a model began from or that an event names. */
    public static void deleteSnapshots(Path data) throws IOException {
        List<Path> snapshots = files(data.resolve("snapshots")).stream()
                .filter(file -> file.getFileName().toString().matches("[1-9].*"))
                .toList();
        assertThat(snapshots).isNotEmpty();
        for (Path snapshot : snapshots) {
            Files.delete(snapshot);
        }
    }

    /** Builds a jar unless it is there. With no such commit, as in a shallow clone, it skips the calling test. */
    public static synchronized Path jar(String version) throws IOException, InterruptedException {
        String commit = COMMITS.get(version);
        Path home = Path.of("target", "release-" + version).toAbsolutePath();
        Path jar = home.resolve("regretless.jar");
        Path source = Files.createDirectories(home.resolve("source"));
        // Test classes may run in several processes at once.
        try (var lock = FileChannel.open(home.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            if (!Files.exists(jar)) {
                assumeTrue(
                        hasCommit(commit),
                        "Release " + version + " is built from commit " + commit
                                + ", which this checkout lacks. In a shallow clone, run git fetch --unshallow.");
                String archive = home.resolve("source.tar").toString();
                run(Path.of("."), "git", "archive", "--output", archive, commit);
                run(source, "tar", "-xf", archive);
                run(source, "./mvnw", "-B", "-q", "-Dmaven.test.skip", "package");
                Files.move(source.resolve("target/regretless.jar"), jar, StandardCopyOption.ATOMIC_MOVE);
            }
        }
        return jar;
    }

    private static boolean hasCommit(String commit) throws InterruptedException {
        try {
            return new ProcessBuilder("git", "cat-file", "-e", commit + "^{commit}")
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException gitIsMissing) {
            return false;
        }
    }

    private static void run(Path directory, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s: %s", List.of(command), output).isZero();
    }
}
