package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.engine.restore.UndoResult;
import dev.regretless.feature.Feed;
import dev.regretless.log.replica.Retention;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.model.EventRange;
import dev.regretless.model.Receipt;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestoreTest {
    @TempDir
    Path directory;

    private final Engines.TestClock clock = new Engines.TestClock();
    private Engine engine;
    private LiveModel model;
    private LiveModel twin;

    private void start(Retention retention) throws IOException {
        engine = Engines.start(directory.resolve("live"), clock, retention);
        engine.create("m", Rows.document("{'clickWindow':'3s'}"));
        engine.create("twin", Rows.document("{'clickWindow':'3s'}"));
        model = engine.model("m");
        twin = engine.model("twin");
    }

    @AfterEach
    void stop() throws IOException {
        engine.close();
    }

    private void both(int from, int to) {
        clock.advance(1000);
        Engines.learn(model, from, to);
        Engines.learn(twin, from, to);
    }

    private EventRange burst(int from) {
        clock.advance(1000);
        Receipt receipt = model.send(Rows.event(
                Feed.EXAMPLES,
                Rows.examples(from, from + 100).stream()
                        .map(line -> line.replace("false", "true"))
                        .toList()));
        return new EventRange(false, receipt.version() - 100, receipt.version());
    }

    private void assertSameAsTwin() throws IOException {
        assertThat(model.checksums().checksum()).isEqualTo(twin.checksums().checksum());
        try (Engine restarted = Engines.start(
                Releases.copy(directory.resolve("live"), Files.createTempDirectory(directory, "kill")),
                clock,
                Engines.KEEP_ALL)) {
            assertThat(restarted.model("m").checksums()).isEqualTo(model.checksums());
        }
    }

    @Test
    void undoGivesTheTwinThatNeverSawTheBurstAndADryRunOnlyTells() throws IOException {
        start(Engines.KEEP_ALL);
        DoubleSupplier counted =
                model.counters().count(status -> status.tally().total().weight());
        both(0, 1000);
        model.snapshots().take();
        EventRange bots = burst(9000);
        model.snapshots().take();
        both(1000, 1500);
        var before = model.checksums();
        UndoResult dry = model.restorer().undo(bots, true);
        assertThat(dry.events()).isEqualTo(100);
        assertThat(dry.recent().without()).isLessThan(dry.recent().with());
        assertThat(model.checksums()).isEqualTo(before);
        assertThat(model.restorer().undo(bots, false).version()).isEqualTo(before.version() + 1);
        assertSameAsTwin();
        assertThat(counted.getAsDouble()).isEqualTo(1600);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecondUndoDoesNotBringBackWhatTheFirstRemoved(boolean laterFirst) throws IOException {
        start(Engines.KEEP_ALL);
        both(0, 200);
        EventRange early = burst(9000);
        both(200, 400);
        model.snapshots().take();
        burst(9100);
        var late = new EventRange(true, clock.millis() - 1, clock.millis());
        both(400, 600);
        model.restorer().undo(laterFirst ? late : early, false);
        both(600, 700);
        assertThat(model.restorer().undo(laterFirst ? early : late, false).events())
                .isEqualTo(100);
        assertSameAsTwin();
        assertThat(model.restorer().undo(early, false).events()).isZero();
    }

    @Test
    void aClickGoesOrStaysWithItsImpression() throws IOException {
        start(Engines.KEEP_ALL);
        for (LiveModel each : List.of(model, twin)) {
            each.send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(0, 100)));
        }
        model.send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(100, 200)));
        twin.send(Rows.event(Feed.CLICKS, Rows.clicks(0, 100)));
        long through = model.send(Rows.event(Feed.CLICKS, Rows.clicks(0, 150))).version();
        model.send(Rows.event(Feed.CLICKS, Rows.clicks(150, 200)));
        model.restorer().undo(new EventRange(false, 100, through), false);
        IntStream.range(0, 5).forEach(i -> both(500 + i, 501 + i));
        assertThat(model.model().status().tally().exampleCount()).isEqualTo(105);
        assertThat(model.model().status().join().orphans()).isZero();
        assertSameAsTwin();
    }

    @Test
    void updatesThatComeDuringAnUndoAreKept() throws Exception {
        start(Engines.KEEP_ALL);
        both(0, 20_000);
        EventRange bots = burst(90_000);
        CompletableFuture<UndoResult> undo = CompletableFuture.supplyAsync(() -> {
            try {
                return model.restorer().undo(bots, false);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        for (int id = 20_000; !undo.isDone(); id += 5) {
            both(id, id + 5);
        }
        assertThat(undo.get().events()).isEqualTo(100);
        assertSameAsTwin();
    }

    @Test
    void aRangeOlderThanTheKeptLogIsRefusedNamingTheOldestPoint() throws IOException {
        start(Retention.LEAST);
        for (int i = 0; i < 4; i++) {
            both(100 * i, 100 * i + 100);
            model.snapshots().take();
        }
        assertThat(model.snapshots().list()).extracting(SnapshotId::version).containsExactly(300L, 400L);
        assertThat(model.replica().log().start()).isEqualTo(3);
        assertThatThrownBy(() -> model.restorer().undo(new EventRange(false, 299, 350), false))
                .hasMessageContaining("oldest possible point is afterVersion 300");
        assertThat(model.restorer().undo(new EventRange(false, 300, 350), false).events())
                .isEqualTo(50);
    }

    @Test
    void rollbackReturnsToASnapshotWhileTheVersionGrows() throws IOException {
        start(Engines.KEEP_ALL);
        both(0, 300);
        SnapshotId kept = model.snapshots().take();
        EventRange bots = burst(9000);
        assertThat(model.restorer().rollback(kept.name()).version()).isEqualTo(401);
        both(300, 400);
        assertSameAsTwin();
        assertThatThrownBy(() -> model.restorer().undo(bots, false)).hasMessageContaining("afterVersion 401");
    }

    @Test
    void aFrozenModelScoresAndDoesNotLearn() throws IOException {
        start(Engines.KEEP_ALL);
        both(0, 300);
        model.steering().freeze(true);
        burst(9000);
        model.steering().freeze(false);
        both(300, 400);
        assertThat(model.model().status().tally().exampleCount()).isEqualTo(500);
        assertSameAsTwin();
    }

    @Test
    void impressionsThatComeDuringAFreezeAreNotLearnedAfterIt() throws IOException {
        start(Engines.KEEP_ALL);
        both(0, 300);
        model.steering().freeze(true);
        model.send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(9000, 9100)));
        model.send(Rows.event(Feed.CLICKS, Rows.clicks(9000, 9100)));
        model.steering().freeze(false);
        model.snapshots().take();
        IntStream.range(300, 305).forEach(id -> both(id, id + 1));
        assertThat(model.model().status().tally().exampleCount()).isEqualTo(405);
        assertSameAsTwin();
    }

    @Test
    void rollbackKeepsTheSamplingRateAndTheClickWindow() throws IOException {
        start(Engines.KEEP_ALL);
        SnapshotId kept = model.snapshots().take();
        for (LiveModel each : List.of(model, twin)) {
            each.steering().reconfigure(Map.of("negativeSampleRate", 0.1, "clickWindow", "30m"));
        }
        burst(9000);
        model.restorer().rollback(kept.name());
        both(0, 300);
        assertThat(model.model().status().settings().clickWindowMillis()).isEqualTo(1_800_000);
        assertSameAsTwin();
    }

    @Test
    void undoReachesBackToARollbackWhileSnapshotsThinOut() throws IOException {
        start(new Retention(3, Duration.ofDays(1), Long.MAX_VALUE));
        both(0, 100);
        model.restorer().rollback(model.snapshots().take().name());
        EventRange bots = burst(9000);
        for (int id = 100; id < 105; id++) {
            both(id, id + 1);
            model.snapshots().take();
        }
        assertThat(model.restorer().undo(bots, false).events()).isEqualTo(100);
        assertSameAsTwin();
    }

    @Test
    void aLateRetryDoesNotBringBackWhatWasRolledBack() throws IOException {
        start(Engines.KEEP_ALL);
        both(0, 200);
        SnapshotId before = model.snapshots().take();
        Engines.learn(model, 200, 300);
        model.restorer().rollback(before.name());
        assertThat(Engines.learn(model, 200, 300).duplicates()).isEqualTo(100);
        assertSameAsTwin();
    }
}
