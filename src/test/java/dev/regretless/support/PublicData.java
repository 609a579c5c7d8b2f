package dev.regretless.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** The folder of public click logs. A test that asks for it is skipped unless {@code -Dregretless.data} names one. */
public final class PublicData {
    private PublicData() {}

    public static Path file(String name) {
        String folder = System.getProperty("regretless.data", "");
        assumeTrue(!folder.isEmpty(), "set -Dregretless.data to run this");
        return Path.of(folder, name);
    }

    public static List<String> lines(String name) throws IOException {
        try (InputStream text = new GZIPInputStream(Files.newInputStream(file(name)))) {
            return new String(text.readAllBytes(), UTF_8).lines().toList();
        }
    }
}
