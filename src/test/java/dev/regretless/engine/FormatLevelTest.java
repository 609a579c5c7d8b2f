package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.engine.restore.Upload;
import dev.regretless.feature.Feed;
import dev.regretless.follow.ModelCopy;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.Log;
import dev.regretless.log.Logs;
import dev.regretless.log.file.DirectoryStore;
import dev.regretless.log.file.FileLogs;
import dev.regretless.log.replica.Retention;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.log.replica.StreamSnapshots;
import dev.regretless.model.EventRange;
import dev.regretless.state.FormatLevel;
import dev.regretless.support.Following;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pods of this release on the storage of a cluster of the release before, until its level is raised and after. */
class FormatLevelTest {
    private static final Retention FOR_EVER = new Retention(100, Duration.ofDays(36_500), Long.MAX_VALUE);

    @TempDir
    Path data;

    @BeforeEach
    void unpack() throws IOException {
        Releases.data("0.2.0/cases", data);
    }

    private Replicas pods(int count, Retention retention) {
        return new Replicas(
                data, count, clock -> Engines.inCluster(Engines.settings(clock, retention, Duration.ofSeconds(30))));
    }

    /** Two pods that have migrated {@code auto-1} from different snapshots, so that their weights differ. */
    private Replicas podsThatDiffer() throws IOException {
        Replicas pods = pods(2, FOR_EVER);
        LiveModel model = pods.get(0).model("auto-1");
        pods.restart(
                1,
                () -> assertThatCode(() -> {
                            for (SnapshotId newer : model.snapshots()
                                    .list()
                                    .subList(1, model.snapshots().list().size())) {
                                Files.delete(folder(model).resolve(newer.name()));
                            }
                        })
                        .doesNotThrowAnyException());
        return pods;
    }

    private Path folder(LiveModel model) {
        return data.resolve("snapshots").resolve(model.stream());
    }

    private List<String> files(LiveModel model) throws IOException {
        return Releases.files(folder(model)).stream()
                .map(file -> file.getFileName().toString())
                .toList();
    }

    private static LiveModel.Checksums checksums(Engine pod, String model) throws IOException {
        pod.model(model).currentStatus();
        return pod.model(model).checksums();
    }

    @Test
    void aNewDeploymentStartsAtTheNewestLevel() throws IOException {
        try (Engine engine = Engines.start(data.resolve("new"), new Engines.TestClock(), Engines.KEEP_ALL)) {
            engine.create("m", Map.of());

            assertThat(engine.formatLevel()).isEqualTo(FormatLevel.NEWEST);
            assertThat(engine.model("m").level()).isEqualTo(FormatLevel.NEWEST);
            assertThat(engine.model("m").snapshots().take().prefix()).isEmpty();
        }
    }

    @Test
    void aClusterThatIsTooOldForARollingUpgradeIsRaisedByItsFirstPod() throws IOException {
        try (Engine engine = Engines.start(
                Releases.data("0.1.0/cases", data.resolve("first")), new Engines.TestClock(), Engines.KEEP_ALL)) {
            assertThat(engine.formatLevel()).isEqualTo(FormatLevel.NEWEST);
            assertThat(engine.models()).isNotEmpty().allMatch(model -> model.level() == FormatLevel.NEWEST);
        }
    }

    @Test
    void whatOldPodsCouldNotApplyIsRefusedUntilTheRaiseAndStoresNothing() throws IOException {
        try (Replicas pods = pods(1, FOR_EVER)) {
            Engine pod = pods.get(0);
            LiveModel model = pod.model("restored-2");
            String snapshot = model.snapshots().take().name();
            byte[] file = Engines.download(model, model.snapshots().take());
            List<String> stored = files(model);
            List<ThrowableAssert.ThrowingCallable> calls = List.of(
                    () -> model.restorer().undo(new EventRange(false, 500, 510), false),
                    () -> model.steering().promote("bayes", null, features -> {}),
                    () -> model.restorer().rollback(snapshot),
                    () -> model.restorer()
                            .upload(new Upload(
                                    new ByteArrayInputStream(file), Upload.Extent.LEARNER, null, features -> {})),
                    () -> model.steering().reconfigure(Map.of("features", Map.of("maxAge", "30d"))),
                    () -> model.steering().reconfigure(Map.of("downsample", 0.1)),
                    () -> pod.create("sampled", Map.of("downsample", 0.1)),
                    () -> model.steering().addChallenger("live", Map.of("share", 0.1), features -> {}),
                    () -> pod.create(
                            "read",
                            Map.of(
                                    "sources",
                                    List.of(Map.of(
                                            "connection",
                                            "main",
                                            "topic",
                                            "shown",
                                            "feed",
                                            "impressions",
                                            "id",
                                            "id",
                                            "arm",
                                            "arm")))),
                    () -> pod.create("aged", Map.of("features", Map.of("maxAge", "30d"))),
                    () -> pod.create("plain", Map.of("learner", Map.of("recency", false))),
                    () -> model.steering()
                            .addChallenger("plain", Map.of("learner", Map.of("recency", false)), features -> {}),
                    () -> pod.upload("restored-2", Upload.of(new ByteArrayInputStream(file))),
                    () -> pod.upload("new", Upload.of(new ByteArrayInputStream(file))));

            pod.raiseFormat(FormatLevel.V2);
            calls.forEach(call -> assertThatThrownBy(call)
                    .isInstanceOfSatisfying(
                            Refusal.class,
                            refusal -> assertThat(refusal.reason()).isEqualTo(Reason.CONFLICT))
                    .hasMessageContainingAll("needs format level 3", "PUT /v1/format"));
            assertThat(files(model)).isEqualTo(stored);

            pod.raiseFormat(FormatLevel.V3);
            calls.forEach(call -> assertThatCode(call).doesNotThrowAnyException());
        }
    }

    @Test
    void podsAgreeOnVersionsBeforeTheRaiseAndOnEverythingAfterIt() throws IOException {
        try (Replicas pods = podsThatDiffer()) {
            Engines.learn(pods.get(1).model("auto-1"), 0, 100);
            LiveModel.Checksums first = checksums(pods.get(0), "auto-1");
            assertThat(checksums(pods.get(1), "auto-1").version()).isEqualTo(first.version());
            assertThat(checksums(pods.get(1), "auto-1").checksum()).isNotEqualTo(first.checksum());

            pods.get(0).raiseFormat(FormatLevel.NEWEST);
            assertThat(checksums(pods.get(1), "auto-1")).isEqualTo(first);
            for (LiveModel model : pods.get(0).models()) {
                Engines.learn(model, 1000, 1100);
                assertThat(checksums(pods.get(1), model.name())).isEqualTo(model.checksums());
                assertThat(model.health().restores()).isEqualTo(model.name().startsWith("restored") ? 3 : 0);
            }
        }
    }

    @Test
    void recordsBetweenThePinAndTheRaiseAreAppliedByEveryPodAndByARestart() throws Exception {
        try (Replicas pods = podsThatDiffer()) {
            LiveModel model = pods.get(0).model("auto-1");
            pods.afterStoring(name -> name.startsWith("pin-"), () -> Engines.learn(model, 0, 100));
            model.restorer().raiseFormat(true);
            LiveModel.Checksums raised = model.checksums();
            assertThat(raised.version()).isEqualTo(4104);
            assertThat(checksums(pods.get(1), "auto-1")).isEqualTo(raised);

            pods.restart(
                    1,
                    () -> assertThatCode(() -> Releases.deleteSnapshots(data)).doesNotThrowAnyException());
            assertThat(checksums(pods.get(1), "auto-1")).isEqualTo(raised);
        }
    }

    @Test
    void aFollowerThatMovesBetweenPodsThatDifferGetsAFullCopy() throws IOException {
        try (Replicas pods = podsThatDiffer()) {
            var copy = new ModelCopy("auto-1");
            for (int round = 0; round < 6; round++) {
                if (round == 3) {
                    pods.get(0).raiseFormat(FormatLevel.NEWEST);
                }
                LiveModel model = pods.get(round % 2).model("auto-1");
                checksums(pods.get(round % 2), "auto-1");
                model.feed().cut();
                Engines.learn(model, 10 * round, 10 * round + 10);
                Following.sync(copy, model);
                assertThat(Following.contents(copy)).as("round %d", round).isEqualTo(Following.contents(model));
            }
        }
    }

    @Test
    void untilTheRaiseSnapshotsHaveAPrefixAndOldPodsAreKeptFromPruning() throws IOException {
        try (Replicas pods = pods(1, FOR_EVER)) {
            LiveModel model = pods.get(0).model("restored-2");
            List<String> theirs = files(model);
            for (int round = 0; round < 8; round++) {
                pods.clock.advance(Duration.ofMinutes(20).toMillis());
                Engines.learn(model, 1000 + round, 1001 + round);
                model.checkpoints().maintain();
                assertThat(files(model)).anyMatch(name -> name.startsWith("hold-" + pods.clock.millis() + "-"));
            }

            assertThat(files(model)).containsAll(theirs).anyMatch(name -> name.startsWith("v3-"));
            assertThat(files(model))
                    .filteredOn(name -> !theirs.contains(name))
                    .allMatch(name -> name.matches("(v3|hold)-.*"));
            pods.get(0).raiseFormat(FormatLevel.NEWEST);
            assertThat(model.snapshots().take().prefix()).isEmpty();
        }
    }

    @Test
    void theOldReleaseCanStartWhileTheUpgradeIsWithinTheHistoryAndThenTheLogIsPruned() throws IOException {
        try (Replicas pods = pods(1, new Retention(2, Duration.ofHours(5), Long.MAX_VALUE))) {
            LiveModel model = pods.get(0).model("auto-2");
            SnapshotId theirs = model.snapshots().list().get(0);
            pods.clock.advance(theirs.createdAt() + Duration.ofDays(3).toMillis() - pods.clock.millis());
            for (int hour = 0; hour <= 7; hour++) {
                pods.clock.advance(Duration.ofHours(1).toMillis());
                Engines.learn(model, hour, hour + 1);
                model.snapshots().take();
                boolean oldReleaseCanStart = model.snapshots().list().contains(theirs)
                        && model.replica().log().start() <= theirs.logFrom();
                assertThat(oldReleaseCanStart).as("after %d hours", hour).isEqualTo(hour < 5);
            }
            assertThat(model.replica().log().start()).isGreaterThan(theirs.position());
        }
    }

    @Test
    void aModelWhosePodDiedWhileRaisingTheLevelCatchesUp() throws IOException {
        try (Log catalog = new FileLogs(data.resolve("logs"), 4096).open(Catalog.STREAM)) {
            ByteBuffer event = Catalog.raiseFormat().get(0);
            catalog.append(ByteBuffer.allocate(Long.BYTES + event.remaining())
                            .putLong(0)
                            .put(event)
                            .array())
                    .join();
        }

        try (Replicas pods = pods(1, FOR_EVER)) {
            assertThat(pods.get(0).models()).isNotEmpty().allMatch(model -> model.level() == FormatLevel.NEWEST);
        }
    }

    /** The model has kept the examples up to 500, except that at level 2 those from 200 to 250 were repeats. */
    @ParameterizedTest
    @CsvSource({"restored-1, 200", "restored-2, 250"})
    void undoAndRollbackReachAcrossTheUpgrade(String name, int keptFrom) throws IOException {
        try (Replicas pods = pods(2, FOR_EVER)) {
            Engine pod = pods.get(0);
            LiveModel model = pod.model(name);
            long version = model.checksums().version();
            SnapshotId afterTwoHundred = model.snapshots().list().get(1);
            Engines.learn(model, 500, 550);
            pod.raiseFormat(FormatLevel.NEWEST);
            Engines.learn(model, 550, 700);
            pod.create("twin", model.model().status().settings().document());
            LiveModel twin = pod.model("twin");
            Following.write(twin, Feed.EXAMPLES, Rows.examples(0, 200));
            String atTwoHundred = twin.checksums().checksum();
            Following.write(twin, Feed.EXAMPLES, Rows.examples(keptFrom, 450));
            Engines.learn(twin, 600, 700);

            assertThat(model.restorer()
                            .undo(new EventRange(false, version - 50, version + 100), false)
                            .events())
                    .isEqualTo(150);
            assertThat(checksums(pods.get(1), name).checksum())
                    .isEqualTo(twin.checksums().checksum());
            model.restorer().rollback(afterTwoHundred.name());
            assertThat(checksums(pods.get(1), name).checksum()).isEqualTo(atTwoHundred);
            assertThat(model.level()).isEqualTo(FormatLevel.NEWEST);
        }
    }

    @Test
    void untilTheRaiseTheCatalogIsLeftAsTheOldReleaseNeedsIt() throws IOException {
        // The catalog's folder also holds the heartbeat, which a background thread writes at any moment.
        var catalog = new StreamSnapshots(new DirectoryStore(data.resolve("snapshots")), Catalog.STREAM);

        try (Replicas pods = pods(1, FOR_EVER)) {
            for (int day = 1; day <= 4; day++) {
                pods.get(0).create("new-" + day, Map.of("memory", "1MiB"));
                pods.get(0).maintain();
                pods.clock.advance(Duration.ofDays(1).toMillis());
            }
            assertThat(catalog.listAll()).isEmpty();

            pods.get(0).raiseFormat(FormatLevel.NEWEST);
            for (int day = 1; day <= 2; day++) {
                pods.get(0).maintain();
                pods.clock.advance(Duration.ofDays(1).toMillis());
            }
            assertThat(catalog.listAll()).isNotEmpty();
        }
    }

    @Test
    void aCatalogThatIsTooOldTakesNoRequestUntilItHasBeenRaised() throws Exception {
        Path root = Releases.data("0.1.0/cases", data.resolve("first"));
        var full = new AtomicBoolean(true);
        var refused = new CountDownLatch(3);
        Logs files = new FileLogs(root.resolve("logs"), 4096);
        Logs logs = Replicas.forward(Logs.class, files, "open", stream -> {
            Log log = files.open((String) stream[0]);
            return Replicas.forward(Log.class, log, "append", record -> {
                refused.countDown();
                return full.get()
                        ? CompletableFuture.failedFuture(new IOException("the disk is full"))
                        : log.append((byte[]) record[0]);
            });
        });
        EngineSettings settings = Engines.settings(new Engines.TestClock(), Engines.KEEP_ALL, Duration.ofSeconds(30));
        try (Engine engine =
                Engine.start(logs, new DirectoryStore(root.resolve("snapshots")), settings, models -> {})) {
            assertThat(refused.await(1, TimeUnit.MINUTES)).isTrue();
            assertThatThrownBy(() -> engine.create("new", Map.of())).hasMessageContaining("recovering");
            full.set(false);
            engine.ready().get(1, TimeUnit.MINUTES);
            assertThat(engine.create("new", Map.of())).isTrue();
        }
    }
}
