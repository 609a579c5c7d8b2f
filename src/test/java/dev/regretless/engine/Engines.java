package dev.regretless.engine;

import dev.regretless.engine.restore.SnapshotDownload;
import dev.regretless.feature.Feed;
import dev.regretless.log.file.DirectoryStore;
import dev.regretless.log.file.FileLogs;
import dev.regretless.log.replica.Retention;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.model.Receipt;
import dev.regretless.support.Rows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;

/** Engines for tests, on a clock that only the test moves. */
final class Engines {
    static final Retention KEEP_ALL = new Retention(100, Duration.ofDays(1), Long.MAX_VALUE);

    private Engines() {}

    /**
     * Background threads are told that it is always 1970, so they neither tick nor snapshot, and a
     * run repeats exactly.
     */
    static final class TestClock extends Clock {
        private final Thread owner = Thread.currentThread();
        private long now = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

        void advance(long millis) {
            now += millis;
        }

        @Override
        public Instant instant() {
            return Instant.ofEpochMilli(Thread.currentThread() == owner ? now : 0);
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    }

    static EngineSettings settings(Clock clock, Retention retention, Duration timeout) {
        return new EngineSettings(
                clock,
                200,
                Long.MAX_VALUE,
                1_000_000,
                timeout,
                Duration.ofHours(1),
                Long.MAX_VALUE,
                retention,
                0,
                false,
                Duration.ofDays(1),
                null);
    }

    /** The same settings for a pod that shares its storage with others. */
    static EngineSettings inCluster(EngineSettings alone) {
        return changed(alone, false, Duration.ofDays(1));
    }

    /** The same settings for the only process, which raises the format level by itself. */
    static EngineSettings standalone(EngineSettings settings) {
        return changed(settings, true, null);
    }

    private static EngineSettings changed(EngineSettings old, boolean raisesFormat, Duration cutOffAfter) {
        return new EngineSettings(
                old.clock(),
                old.maxModels(),
                old.memoryBudget(),
                old.maxPending(),
                old.writeTimeout(),
                old.snapshotInterval(),
                old.snapshotBytes(),
                old.retention(),
                old.regretCpuShare(),
                raisesFormat,
                old.recoveryWait(),
                cutOffAfter);
    }

    static Engine start(Path root, Clock clock, Retention retention) {
        return start(root, settings(clock, retention, Duration.ofSeconds(30)));
    }

    static Engine start(Path root, EngineSettings settings) {
        Engine engine = begin(root, settings);
        engine.ready()
                .handle((ready, failure) -> true)
                .orTimeout(1, TimeUnit.MINUTES)
                .join();
        return engine;
    }

    /** Returns while the engine is still recovering. */
    static Engine begin(Path root, EngineSettings settings) {
        return Engine.start(
                new FileLogs(root.resolve("logs"), 4096),
                new DirectoryStore(root.resolve("snapshots")),
                settings,
                models -> {});
    }

    static Receipt learn(LiveModel model, int from, int to) {
        return model.send(Rows.event(Feed.EXAMPLES, Rows.examples(from, to)));
    }

    static byte[] download(LiveModel model, SnapshotId id) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (SnapshotDownload download = model.snapshots().download(id.name(), true)) {
            download.writeTo(bytes);
        }
        return bytes.toByteArray();
    }
}
