package dev.regretless.service;

import dev.regretless.engine.Engine;
import dev.regretless.engine.EngineSettings;
import dev.regretless.engine.LiveModel;
import dev.regretless.log.file.DataDirectory;
import dev.regretless.log.replica.Retention;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test class whose tests each get an engine on a directory of their own, with no server. */
public abstract class LocalEngine {
    protected Engine engine;
    private DataDirectory directory;

    @BeforeEach
    void startEngine(@TempDir Path data) throws IOException {
        directory = DataDirectory.open(data);
        var settings = new EngineSettings(
                Clock.systemUTC(),
                10,
                Long.MAX_VALUE,
                1000,
                Duration.ofSeconds(30),
                Duration.ofHours(1),
                Long.MAX_VALUE,
                new Retention(10, Duration.ofDays(1), Long.MAX_VALUE),
                0,
                true,
                Duration.ofDays(1),
                null);
        engine = Engine.start(directory.logs(), directory.snapshots(), settings, models -> {});
        engine.ready().join();
    }

    @AfterEach
    void stopEngine() throws IOException {
        engine.close();
        directory.close();
    }

    protected LiveModel create(String name) throws IOException {
        engine.create(name, Map.of("learner", Map.of("type", "ftrl")));
        return engine.model(name);
    }
}
