package dev.regretless.service.source;

import static org.awaitility.Awaitility.await;

import dev.regretless.engine.Engine;
import dev.regretless.engine.EngineSettings;
import dev.regretless.engine.LiveModel;
import dev.regretless.engine.SourceCondition;
import dev.regretless.feature.InputLimits;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.log.file.DirectoryStore;
import dev.regretless.log.file.FileLogs;
import dev.regretless.log.replica.Retention;
import dev.regretless.model.ModelStatus;
import dev.regretless.service.ServiceLimits;
import dev.regretless.service.WriteService;
import dev.regretless.service.view.SourceView;
import dev.regretless.source.SourceStatus;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntPredicate;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test whose model {@code m} reads topics in memory. Several sets of readers on one engine stand for pods. */
abstract class ReadingEngine {
    private static final ServiceLimits LIMITS =
            new ServiceLimits(InputLimits.DEFAULT, new RequestLimits(1500, 100, 5_000_000), 100_000_000, 1 << 26, 8);

    final MemoryTopics topics = new MemoryTopics();
    private final List<SourceReaders> pods = new ArrayList<>();

    @TempDir
    Path directory;

    long maxPending = 1_000_000;
    Engine engine;
    LiveModel model;

    @BeforeEach
    void startEngine() {
        var settings = new EngineSettings(
                Clock.systemUTC(),
                10,
                Long.MAX_VALUE,
                maxPending,
                Duration.ofSeconds(30),
                Duration.ofHours(1),
                Long.MAX_VALUE,
                new Retention(100, Duration.ofDays(1), Long.MAX_VALUE),
                0,
                true,
                Duration.ofDays(1),
                null);
        engine = Engine.start(
                new FileLogs(directory.resolve("logs"), FileLogs.SEGMENT_BYTES),
                new DirectoryStore(directory.resolve("snapshots")),
                settings,
                models -> {});
        engine.ready().join();
    }

    @AfterEach
    void stopEngine() throws IOException {
        stopPods();
        engine.close();
    }

    void startPod(IntPredicate partitions) {
        pods.add(new SourceReaders(engine, new WriteService(LIMITS), Map.of("k", topics.seenBy(partitions))));
    }

    void stopPods() {
        pods.forEach(SourceReaders::close);
        pods.clear();
    }

    void restart() throws IOException {
        stopEngine();
        startEngine();
        model = engine.model("m");
    }

    void create(String settings, Object... values) throws IOException {
        engine.create("m", Rows.document(settings, values));
        model = engine.model("m");
    }

    ModelStatus status() {
        return model.model().status();
    }

    SourceStatus source(int number) {
        return status().sources().get(number);
    }

    SourceCondition condition(int number) {
        return SourceCondition.of(source(number), model.contactOf(source(number)));
    }

    long examples() {
        return status().tally().exampleCount();
    }

    void until(Callable<Boolean> condition) {
        try {
            await().pollInterval(Duration.ofMillis(10))
                    .atMost(Duration.ofSeconds(Long.getLong("patience", 60)))
                    .until(condition);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError(examples() + " examples, " + status().join() + SourceView.allOf(model), e);
        }
    }

    void untilRead(int source, long messages) {
        until(() -> source(source).messages() >= messages);
    }
}
