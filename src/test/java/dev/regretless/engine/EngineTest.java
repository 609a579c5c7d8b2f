package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.regretless.engine.restore.Upload;
import dev.regretless.feature.Feed;
import dev.regretless.input.Refusal;
import dev.regretless.log.file.DirectoryStore;
import dev.regretless.log.file.FileLogs;
import dev.regretless.log.replica.Retention;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.model.Model;
import dev.regretless.model.Receipt;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EngineTest {
    @TempDir
    Path directory;

    private Engine startOnTheRealClock(int maxModels, Duration snapshotInterval) {
        var settings = new EngineSettings(
                Clock.systemUTC(),
                maxModels,
                Long.MAX_VALUE,
                9,
                Duration.ofSeconds(30),
                snapshotInterval,
                Long.MAX_VALUE,
                Retention.LEAST,
                0,
                false,
                Duration.ofDays(1),
                null);
        return Engines.start(directory, settings);
    }

    @Test
    void snapshotsAreTakenOnAScheduleAndAtShutdownAndTheOldArePruned() throws IOException {
        try (Engine engine = startOnTheRealClock(9, Duration.ofMillis(100))) {
            engine.create("m", Rows.document("{}"));
            LiveModel model = engine.model("m");
            for (int round = 1; round <= 3; round++) {
                long version = Engines.learn(model, 0, 100 * round).version();
                await().until(() -> model.snapshots().list().stream().anyMatch(kept -> kept.version() == version));
            }
            await().until(() -> model.replica().log().start() == 2);
            Engines.learn(model, 0, 400);
        }
        var counters = new CopyOnWriteArrayList<DoubleSupplier>();
        try (Engine engine = Engine.start(
                new FileLogs(directory.resolve("logs"), 4096),
                new DirectoryStore(directory.resolve("snapshots")),
                Engines.settings(Clock.systemUTC(), Engines.KEEP_ALL, Duration.ofSeconds(30)),
                models -> models.forEach(model -> counters.add(
                        model.counters().count(status -> status.tally().total().weight()))))) {
            engine.ready().join();
            assertThat(engine.model("m").snapshots().list())
                    .extracting(SnapshotId::version)
                    .endsWith(300L, 400L)
                    .doesNotContain(100L);
            assertThat(counters.get(0).getAsDouble()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 6})
    void keptSnapshotsThinOutAndStillReachBackTheWholeAge(int keep) {
        var retention = new Retention(keep, Duration.ofMinutes(120), Long.MAX_VALUE);
        var kept = new ArrayList<SnapshotId>();
        for (long minute = 10; minute < 3000; minute += 10) {
            long now = minute * 60_000;
            kept.add(new SnapshotId(minute, minute, now, minute));
            Retention.Plan plan = retention.plan(kept, now, 0, List.of());
            kept = new ArrayList<>(plan.kept());
            assertThat(kept).hasSizeLessThanOrEqualTo(keep);
            assertThat(plan.logFrom()).isBetween(minute - 240, Math.max(0, minute - 120));
        }
        assertThat(new Retention(6, Duration.ofDays(9), 15)
                        .plan(kept, 0, 0, List.of())
                        .logFrom())
                .isEqualTo(2980);
    }

    @Test
    void timeMovesOnWhenTrafficStops() throws IOException {
        try (Engine engine = Engines.start(directory, Clock.systemUTC(), Engines.KEEP_ALL)) {
            engine.create("m", Rows.document("{'clickWindow':'300ms'}"));
            engine.model("m").send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(0, 10)));
            await().until(() -> engine.model("m").model().status().tally().exampleCount() == 10);
        }
    }

    @Test
    void aModelThatIsCreatedAgainIsANewOne() throws IOException {
        try (Engine engine = Engines.start(directory, Clock.systemUTC(), Engines.KEEP_ALL)) {
            engine.create("m", Rows.document("{}"));
            Engines.learn(engine.model("m"), 0, 10);
            engine.model("m").snapshots().take();
            engine.delete("m");
            assertThat(Releases.files(directory))
                    .allMatch(file -> file.getParent().endsWith("catalog"));
            engine.create("m", Rows.document("{}"));
            assertThat(Engines.learn(engine.model("m"), 0, 10)).isEqualTo(new Receipt(10, 0, 10));
        }
    }

    /** The other model's snapshot is held in mid-write, with its state locked, for as long as this takes. */
    @Test
    void oneModelsSnapshotHoldsUpNeitherItsPredictionsNorAnotherModel() throws IOException {
        try (Engine engine = Engines.start(directory, Clock.systemUTC(), Engines.KEEP_ALL)) {
            engine.create("a", Rows.document("{}"));
            engine.create("b", Rows.document("{}"));
            double probability = engine.model("b")
                    .replica()
                    .whilePaused(() -> CompletableFuture.supplyAsync(() -> {
                                assertThat(Engines.learn(engine.model("a"), 0, 10)
                                                .accepted())
                                        .isEqualTo(10);
                                return Rows.predict(engine.model("b").model(), "{}");
                            })
                            .orTimeout(1, TimeUnit.MINUTES)
                            .join());
            assertThat(probability).isCloseTo(0.01, within(1e-12));
        }
    }

    @Test
    @Tag("slow")
    void aThousandCreationsLeaveNoThreadFileOrModelBehind() throws IOException {
        var system = ManagementFactory.getOperatingSystemMXBean();
        LongSupplier openFiles = () -> system instanceof com.sun.management.UnixOperatingSystemMXBean unix
                ? unix.getOpenFileDescriptorCount()
                : 0;
        try (Engine engine = Engines.start(directory, Clock.systemUTC(), Engines.KEEP_ALL)) {
            long files = openFiles.getAsLong();
            int threads = Thread.activeCount();
            var gone = new ArrayList<java.lang.ref.WeakReference<Model>>();
            for (int round = 0; round < 1000; round++) {
                engine.create("m", Rows.document("{}"));
                Engines.learn(engine.model("m"), 0, 10);
                gone.add(new java.lang.ref.WeakReference<>(engine.model("m").model()));
                engine.delete("m");
            }
            assertThat(openFiles.getAsLong()).isLessThan(files + 10);
            assertThat(Thread.activeCount()).isLessThan(threads + 10);
            System.gc();
            assertThat(gone.stream().filter(model -> model.get() != null)).hasSizeLessThan(2);
        }
    }

    @Test
    void expiredSnapshotsGoWhileNewOnesCannotBeWritten() throws IOException {
        var clock = new Engines.TestClock();
        try (Engine engine = Engines.start(directory, clock, Engines.KEEP_ALL)) {
            engine.create("m", Rows.document("{}"));
            LiveModel model = engine.model("m");
            for (int round = 1; round <= 5; round++) {
                Engines.learn(model, 0, round);
                model.snapshots().take();
            }
            Engines.learn(model, 0, 6);
            Files.delete(directory.resolve("snapshots/.staging"));
            clock.advance(Duration.ofDays(2).toMillis());
            assertThatIOException().isThrownBy(model.checkpoints()::maintain);
            assertThat(model.snapshots().list()).extracting(SnapshotId::version).containsExactly(4L, 5L);
        }
    }

    @Test
    void anUploadPastTheLimitOfModelsLeavesNothingBehind() throws IOException {
        try (Engine engine = startOnTheRealClock(1, Duration.ofHours(1))) {
            engine.create("m", Rows.document("{}"));
            List<Path> before = Releases.files(directory);
            var snapshot = new ByteArrayInputStream(Rows.snapshot(new Model(Rows.settings("{}"))));
            assertThatThrownBy(() -> engine.upload("n", Upload.of(snapshot))).isInstanceOf(Refusal.class);
            assertThat(Releases.files(directory)).isEqualTo(before);
        }
    }

    @Test
    void aSnapshotThatWasTakenByHandOutlastsThinningUntilItsTime(@TempDir Path own) throws IOException {
        var time = new Engines.TestClock();
        try (Engine engine = Engines.start(own, time, new Retention(6, Duration.ofHours(2), Long.MAX_VALUE))) {
            engine.create("m", Map.of("memory", "1MiB"));
            LiveModel model = engine.model("m");
            SnapshotId byHand = null;
            for (int minute = 0; minute < 270; minute += 3) {
                Engines.learn(model, minute, minute + 1);
                byHand = minute == 9 ? model.snapshots().keep() : byHand;
                model.snapshots().take();
                if (minute == 126) {
                    assertThat(model.snapshots().list()).hasSize(6).contains(byHand);
                    assertThat(model.snapshots().keptUntil()).isEqualTo(Map.of(byHand, byHand.createdAt() + 7_200_000));
                }
                time.advance(180_000);
            }
            assertThat(model.snapshots().list()).doesNotContain(byHand);
            assertThat(model.snapshots().keptUntil()).isEmpty();
        }
    }
}
