package dev.regretless.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.regretless.feature.Feed;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.replica.Retention;
import dev.regretless.model.Event;
import dev.regretless.support.Rows;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What one slow model, or one pod in trouble, does to the rest. */
class IsolationTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @TempDir
    Path root;

    private Replicas replicas(int count, Duration writeTimeout) {
        return new Replicas(
                root,
                count,
                clock -> new EngineSettings(
                        clock,
                        9,
                        Long.MAX_VALUE,
                        1000,
                        writeTimeout,
                        Duration.ofHours(1),
                        Long.MAX_VALUE,
                        Retention.LEAST,
                        0,
                        false,
                        Duration.ofMillis(200),
                        Duration.ofSeconds(2)));
    }

    private static void assertRefused(Runnable call, Reason reason, String saying) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.reason()).isEqualTo(reason))
                .hasMessageContaining(saying);
    }

    @Test
    @Timeout(60)
    void aModelThatIsSlowToRecoverKeepsNeitherThePodNorTheOthersWaiting() throws IOException {
        try (Replicas pods = replicas(2, PATIENCE)) {
            pods.get(0).create("quick", Map.of());
            pods.get(0).create("slow", Map.of());
            pods.restart(1, () -> {
                Engines.learn(pods.get(0).model("slow"), 0, 10);
                pods.stalled.add("slow");
            });
            assertThat(Engines.learn(pods.get(1).model("quick"), 0, 10).accepted())
                    .isEqualTo(10);
            assertRefused(() -> pods.get(1).model("slow").requireServing(), Reason.UNAVAILABLE, "loading");
            pods.stalled.clear();
            await().ignoreExceptions()
                    .until(() -> pods.get(1).model("slow").model().status().version() == 10);
        }
    }

    @Test
    void writesArePushedBackWhileTheWriterLagsAndAreNotLogged() throws IOException {
        try (Replicas pods = replicas(1, Duration.ofSeconds(1))) {
            pods.get(0).create("m", Map.of());
            LiveModel model = pods.get(0).model("m");
            pods.stalled.add("m");
            Event.Rows click = Rows.event(Feed.CLICKS, List.of("{\"id\":1}"));
            // The writer may have been waiting for a record already, and then takes one more.
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertRefused(() -> model.send(click), Reason.UNAVAILABLE, "not confirmed"));
            await().until(() -> model.replica().behind().toMillis() > 500);
            long end = model.replica().log().end();
            assertRefused(() -> Engines.learn(model, 0, 10), Reason.BUSY, "behind the log");
            assertThat(model.replica().log().end()).isEqualTo(end);
            pods.stalled.clear();
            await().ignoreExceptions().until(() -> Engines.learn(model, 0, 10) != null);
        }
    }

    @Test
    @Tag("slow")
    void aPodThatAloneIsCutOffTurnsUnreadyAndWhenAllAreNoneStaysSo() throws IOException {
        try (Replicas pods = replicas(2, PATIENCE)) {
            pods.get(0).create("m", Map.of());
            LiveModel model = pods.get(1).model("m");
            pods.cutOff.add(1);
            await().atMost(PATIENCE).until(pods.get(1)::isCutOff);
            assertThat(model.health().staleness()).isGreaterThan(Duration.ofSeconds(2));
            assertThat(pods.get(0).isCutOff()).isFalse();

            pods.cutOff.add(0);
            await().atMost(PATIENCE)
                    .during(Duration.ofSeconds(2))
                    .until(() -> !pods.get(0).isCutOff() && !pods.get(1).isCutOff());
            pods.cutOff.clear();
            await().until(() -> model.health().staleness().toSeconds() < 2);
        }
    }

    @Test
    void noPodPrunesWhatAnotherIsReading() throws IOException {
        try (Replicas pods = replicas(2, PATIENCE)) {
            pods.get(0).create("m", Map.of());
            LiveModel pruning = pods.get(1).model("m");
            try (Closeable undo = pods.get(0).model("m").checkpoints().hold()) {
                for (int round = 0; round < 4; round++) {
                    Engines.learn(pruning, 10 * round, 10 * round + 10);
                    pruning.snapshots().take();
                }
                assertThat(pruning.snapshots().list()).hasSize(4);
            }
            pruning.checkpoints().prune();
            assertThat(pruning.snapshots().list()).hasSize(2);
        }
    }

    @Test
    void aFailedSnapshotsLogLineNamesItsModel() throws IOException {
        var lines = new ByteArrayOutputStream();
        var handler = new StreamHandler(lines, new SimpleFormatter());
        Logger logger = Logger.getLogger(BackgroundTasks.class.getName());
        logger.addHandler(handler);
        try (Replicas pods = replicas(1, PATIENCE)) {
            pods.get(0).create("ads", Map.of());
            LiveModel model = pods.get(0).model("ads");
            Engines.learn(model, 0, 10);
            Files.writeString(
                    root.resolve("snapshots").resolve(model.entry().stream()), "a file where its folder belongs");
        } finally {
            logger.removeHandler(handler);
            handler.close();
        }
        assertThat(lines.toString(UTF_8)).contains("snapshot of ads");
    }

    @Test
    @Tag("slow")
    void aPodThatCannotLoadAModelDoesNotTakeTheTrafficFromThoseThatHaveIt() throws IOException {
        try (Replicas pods = replicas(2, PATIENCE)) {
            pods.get(0).create("sound", Map.of());
            pods.get(0).create("offline", Map.of());
            pods.restart(1, () -> {
                Engines.learn(pods.get(0).model("offline"), 0, 10);
                pods.stalled.add("offline");
                pods.cutOff.add(0);
            });
            await().atMost(PATIENCE).until(() -> {
                assertThat(pods.get(0).isCutOff()).isFalse();
                return pods.get(0).model("offline").health().staleness().toSeconds() > 7;
            });
        }
    }
}
