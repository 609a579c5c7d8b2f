package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.engine.restore.Restored;
import dev.regretless.engine.restore.UndoResult;
import dev.regretless.engine.restore.Upload;
import dev.regretless.feature.Feed;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.measure.anomaly.Period;
import dev.regretless.model.EventRange;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Taking back an undo, an upload or a freeze. A twin that none of them happened to says what is right. */
class WayBackTest {
    private static final String SETTINGS = "{'clickWindow':'3s','negativeSampleRate':0.25}";

    @TempDir
    Path directory;

    private Replicas pods;
    private LiveModel model;
    private LiveModel twin;

    @BeforeEach
    void start() throws IOException {
        pods = new Replicas(directory, 2);
        pods.get(0).create("m", Rows.document(SETTINGS));
        pods.get(0).create("twin", Rows.document(SETTINGS));
        model = pods.get(0).model("m");
        twin = pods.get(0).model("twin");
        both(Feed.EXAMPLES, Rows.examples(0, 300));
    }

    @AfterEach
    void stop() throws IOException {
        pods.close();
    }

    private void both(Feed feed, List<String> rows) {
        Stream.of(model, twin).forEach(each -> each.send(Rows.event(feed, rows)));
    }

    private void letTheWindowPass(int firstId) {
        for (int id = firstId; id < firstId + 5; id++) {
            pods.clock.advance(1000);
            both(Feed.EXAMPLES, Rows.examples(id, id + 1));
        }
    }

    private long version() {
        return model.model().status().version();
    }

    private void assertSameAsTwinOnEveryPod() throws IOException {
        assertThat(model.checksums().checksum()).isEqualTo(twin.checksums().checksum());
        assertThat(model.model().status().settings().document())
                .isEqualTo(twin.model().status().settings().document());
        pods.get(1).model("m").currentStatus();
        assertThat(pods.get(1).model("m").checksums()).isEqualTo(model.checksums());
        pods.restart(1);
        assertThat(pods.get(1).model("m").checksums()).isEqualTo(model.checksums());
    }

    @Test
    void anUndoneBurstLeavesNoMissingClicksInTheHistoryUntilItIsBroughtBack() throws IOException {
        long[] burst = new long[2];
        for (int second = 0; second < 75; second++) {
            int first = 1000 + 200 * second;
            boolean bots = second >= 20 && second < 35;
            burst[second < 21 ? 0 : 1] = second < 36 ? version() : burst[1];
            model.send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(first, first + 200)));
            model.send(Rows.event(
                    Feed.CLICKS,
                    bots
                            ? IntStream.range(first, first + 200)
                                    .mapToObj(id -> Rows.json("{'id':'e%d'}", id))
                                    .toList()
                            : Rows.clicks(first, first + 200)));
            pods.clock.advance(1000);
        }
        LongSupplier dropped = () -> model.monitor().report(0, Long.MAX_VALUE).minutes().stream()
                .mapToLong(Period::withheld)
                .sum();
        long before = dropped.getAsLong();
        assertThat(before).isPositive();

        UndoResult undone = model.restorer().undo(new EventRange(false, burst[0], burst[1]), false);
        assertThat(dropped.getAsLong()).isZero();
        assertThat(model.model().status().join().feeds().faults()).isEmpty();

        model.restorer().rollback(undone.snapshotBefore());
        assertThat(dropped.getAsLong()).isEqualTo(before);
    }

    @Test
    void anUndoIsTakenBackWithTheImpressionsThatWerePendingAndTheClicksThatCameSince() throws IOException {
        both(Feed.IMPRESSIONS, Rows.impressions(300, 500));
        UndoResult undone = model.restorer().undo(new EventRange(false, 100, 500), false);
        both(Feed.CLICKS, Rows.clicks(300, 500));

        model.restorer().rollback(undone.snapshotBefore());

        letTheWindowPass(500);
        assertThat(undone.events()).isEqualTo(400);
        assertThat(model.model().status().tally().exampleCount()).isEqualTo(505);
        assertSameAsTwinOnEveryPod();
    }

    @ParameterizedTest
    @EnumSource(Upload.Extent.class)
    void anUploadIsTakenBackWithTheFeedsSettingsAndItsPendingImpressions(Upload.Extent extent) throws IOException {
        both(Feed.IMPRESSIONS, Rows.impressions(300, 500));
        var file = new ByteArrayInputStream(Rows.snapshot(new Model(Rows.settings("{'learner':{'type':'ftrl'}}"))));
        Restored uploaded = model.restorer().upload(new Upload(file, extent, 0.5, features -> {}));
        ModelStatus replaced = model.model().status();
        both(Feed.CLICKS, Rows.clicks(300, 500));

        model.restorer().rollback(uploaded.before().name());

        letTheWindowPass(500);
        assertThat(replaced.settings().negativeSampleRate()).isEqualTo(0.5);
        assertThat(replaced.join().withheld()).isEqualTo(extent == Upload.Extent.ALL ? 200 : 0);
        assertSameAsTwinOnEveryPod();
    }

    @Test
    void aRollbackIsTakenBack() throws IOException {
        SnapshotId early = model.snapshots().take();
        both(Feed.EXAMPLES, Rows.examples(300, 600));

        model.restorer()
                .rollback(model.restorer().rollback(early.name()).before().name());

        assertSameAsTwinOnEveryPod();
    }

    @Test
    void impressionsThatWereUndoneStayOutOfARollbackToBeforeThem() throws IOException {
        SnapshotId early = model.snapshots().take();
        model.send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(9000, 9100)));
        model.send(Rows.event(Feed.CLICKS, Rows.clicks(9000, 9100)));
        model.restorer().undo(new EventRange(false, 300, 400), false);

        model.restorer().rollback(early.name());

        letTheWindowPass(500);
        assertSameAsTwinOnEveryPod();
    }

    @Test
    void aRollbackPastAnotherNeitherFreezesAgainNorBringsBackUndoneImpressions() throws IOException {

        model.steering().freeze(true);
        SnapshotId frozen = model.snapshots().take();
        model.restorer().rollback(frozen.name());
        model.send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(9000, 9050)));
        model.restorer().undo(new EventRange(false, version() - 50, version()), false);
        both(Feed.IMPRESSIONS, Rows.impressions(300, 500));
        both(Feed.CLICKS, Rows.clicks(300, 500));
        model.steering().unfreezeAndLearn();

        model.restorer().rollback(frozen.name());

        letTheWindowPass(500);
        assertSameAsTwinOnEveryPod();
    }

    @Test
    void aFreezeThatHasEndedCanStillBeLearned() throws IOException {
        model.steering().freeze(true);
        both(Feed.EXAMPLES, Rows.examples(300, 400));
        model.steering().freeze(false);
        both(Feed.EXAMPLES, Rows.examples(400, 500));

        model.steering().unfreezeAndLearn();

        assertSameAsTwinOnEveryPod();
    }

    @Test
    void aRollbackThatHasHappenedIsNoFailureIfTheSnapshotAfterItIs() throws IOException {
        SnapshotId early = model.snapshots().take();
        Engines.learn(model, 9000, 9100);
        model.snapshots().take();
        pods.failsToStore = name -> SnapshotId.parse(name).isPresent();

        assertThat(model.restorer().rollback(early.name()).version()).isEqualTo(401);

        assertThat(model.faults().get(ModelFault.STORAGE_FAILING)).contains("snapshot", "the disk is full");
        pods.failsToStore = name -> false;
        model.snapshots().take();
        assertThat(model.faults()).isEmpty();
        assertSameAsTwinOnEveryPod();
    }

    @Test
    void unfreezingLearnsWhatCameMeanwhileButNotWhatWasUndoneAndALaterUndoKeepsIt() throws IOException {
        Engines.learn(model, 9000, 9100);
        model.steering().freeze(true);
        both(Feed.EXAMPLES, Rows.examples(300, 400));
        model.restorer().undo(new EventRange(false, 300, 400), false);
        model.snapshots().take();
        both(Feed.IMPRESSIONS, Rows.impressions(400, 600));
        both(Feed.CLICKS, Rows.clicks(400, 600));

        assertThat(model.steering().unfreezeAndLearn().orElseThrow().afterVersion())
                .isEqualTo(400);

        letTheWindowPass(600);
        assertSameAsTwinOnEveryPod();
        model.steering().freeze(true);
        Engines.learn(model, 9100, 9200);
        model.steering().freeze(false);
        long before = version();
        Engines.learn(model, 9200, 9300);
        both(Feed.EXAMPLES, Rows.examples(700, 800));
        assertThat(model.restorer()
                        .undo(new EventRange(false, before, before + 100), false)
                        .events())
                .isEqualTo(100);
        assertSameAsTwinOnEveryPod();
    }

    @Test
    void afterARollbackInAFreezeUnfreezingLearnsWhatCameSinceTheRollback() throws IOException {
        SnapshotId early = model.snapshots().take();
        model.steering().freeze(true);
        Engines.learn(model, 9000, 9100);
        long rolledBack = model.restorer().rollback(early.name()).version();
        both(Feed.EXAMPLES, Rows.examples(300, 500));

        assertThat(model.steering().unfreezeAndLearn().orElseThrow().afterVersion())
                .isEqualTo(rolledBack);

        assertThat(model.model().status().frozen()).isFalse();
        assertThat(model.steering().unfreezeAndLearn()).isEmpty();
        assertSameAsTwinOnEveryPod();
    }
}
