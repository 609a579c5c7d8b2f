package dev.regretless.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.support.Http;
import dev.regretless.support.QuickJar;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;

/**
 * The processes of {@code scripts/cluster}. Their ports are fixed, so a second cluster waits for the first to close.
 */
public final class LocalCluster implements AutoCloseable {
    private final FileChannel lock;
    private final Path directory;

    public LocalCluster() throws IOException {
        lock = FileChannel.open(Path.of("target", "cluster.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        lock.lock();
        directory = Path.of("target", "cluster-" + System.currentTimeMillis());
    }

    Path directory() {
        return directory;
    }

    static Http replica(int number) {
        return new Http(URI.create("http://127.0.0.1:1908" + number));
    }

    public void run(String... arguments) throws IOException {
        run(Map.of(), arguments);
    }

    /** Runs the script, and fails with its output if it does. */
    void run(Map<String, String> environment, String... arguments) throws IOException {
        var script = new ProcessBuilder("scripts/cluster", directory.toString()).redirectErrorStream(true);
        script.command().addAll(List.of(arguments));
        script.environment().putAll(environment);
        // Only the packed jar's launcher adds other jars.
        if (!environment.containsKey("LOADER_PATH")) {
            script.environment()
                    .put(
                            "REPLICA_JAR",
                            QuickJar.of(Path.of(environment.getOrDefault("REPLICA_JAR", "target/regretless.jar")))
                                    .toString());
        }
        Process process = script.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(script.command() + " failed: " + output);
        }
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            run("down");
        }
    }
}
