package dev.regretless.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** The jar of release 0.1.0, built from the repository's history and kept under {@code target}. */
public final class FirstRelease {
    private static final String COMMIT = "032882e6822993a988b20650e680fcbb341c3e7e";
    private static final Path HOME =
            Path.of("target", "release-" + COMMIT.substring(0, 7)).toAbsolutePath();

    private FirstRelease() {}

    /** Builds the jar unless it is there. With no such commit, as in a shallow clone, it skips the calling test. */
    public static synchronized Path jar() throws IOException, InterruptedException {
        Path jar = HOME.resolve("regretless.jar");
        Path source = Files.createDirectories(HOME.resolve("source"));
        // Test classes may run in several processes at once.
        try (var lock = FileChannel.open(HOME.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            if (!Files.exists(jar)) {
                assumeTrue(
                        hasHistory(),
                        "The first release is built from commit " + COMMIT
                                + ", which this checkout lacks. In a shallow clone, run git fetch --unshallow.");
                String archive = HOME.resolve("source.tar").toString();
                run(Path.of("."), "git", "archive", "--output", archive, COMMIT);
                run(source, "tar", "-xf", archive);
                run(source, "./mvnw", "-B", "-q", "-Dmaven.test.skip", "package");
                Files.move(source.resolve("target/regretless.jar"), jar, StandardCopyOption.ATOMIC_MOVE);
            }
        }
        return jar;
    }

    private static boolean hasHistory() throws InterruptedException {
        try {
            return new ProcessBuilder("git", "cat-file", "-e", COMMIT + "^{commit}")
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
