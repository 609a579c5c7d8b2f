package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.regretless.engine.restore.Restored;
import dev.regretless.engine.restore.Upload;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.TimedEvent;
import dev.regretless.service.view.ModelView;
import dev.regretless.support.Following;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A record that cannot be applied, as a bug in the checks or in a learner would leave in a log. */
class HaltTest {
    @TempDir
    Path directory;

    private Replicas pods;
    private LiveModel twin;

    @BeforeEach
    void start() throws IOException {
        pods = new Replicas(directory, 2);
        for (String name : List.of("m", "twin")) {
            pods.get(0).create(name, Map.of());
            Engines.learn(pods.get(0).model(name), 0, 300);
        }
        twin = pods.get(0).model("twin");
    }

    @AfterEach
    void stop() throws IOException {
        pods.close();
    }

    private LiveModel on(int pod) {
        return pods.get(pod).model("m");
    }

    /** The record ends in the middle of its last row, so it fails once the others have been learned. */
    private static Event.Rows broken() {
        ExampleBatch rows =
                Rows.event(Feed.EXAMPLES, Rows.allClicked(9000, 9050)).batch();
        return new Event.Rows(
                Feed.EXAMPLES, 0, new ExampleBatch(rows.bytes().limit(rows.byteCount() - 9), rows.count()));
    }

    private void sendBrokenRecord() {
        assertThatThrownBy(() -> on(0).send(broken())).hasMessageContaining("not confirmed");
        for (int pod : new int[] {0, 1}) {
            await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(1)).until(() -> {
                on(pod).requireServing();
                return on(pod).health().serving() && on(pod).replica().halt() != null;
            });
        }
    }

    private void assertSameAsTwin() throws IOException {
        for (int pod : new int[] {0, 1}) {
            on(pod).currentStatus();
            assertThat(on(pod).checksums().checksum())
                    .isEqualTo(twin.checksums().checksum());
        }
    }

    @Test
    void everyReplicaServesTheStateBeforeItEvenAfterARestartUntilAnUndoTakesItOut() throws IOException {
        sendBrokenRecord();
        pods.restart(1);

        assertSameAsTwin();
        assertThat(Following.auction(on(1))).isEqualTo(Following.auction(twin));
        assertThat(ModelView.of(on(1)).status()).isEqualTo("halted");
        assertThat(ModelView.of(on(1)).reason()).contains("afterVersion 300 and throughVersion 301");
        assertThatThrownBy(() -> Engines.learn(on(1), 300, 400)).hasMessageContaining("takes no writes");

        on(1).restorer().undo(new EventRange(false, 300, 301), false);

        on(0).currentStatus();
        Stream.of(on(0), twin).forEach(each -> Engines.learn(each, 300, 400));
        assertSameAsTwin();
        assertThat(ModelView.of(on(0)).status()).isEqualTo("learning");
    }

    @Test
    void aLaterUndoThatReachesBackPastItLeavesItOutToo() throws IOException {
        Engines.learn(on(0), 8000, 8100);
        sendBrokenRecord();
        on(0).restorer().undo(new EventRange(false, 400, 401), false);
        Stream.of(on(0), twin).forEach(each -> Engines.learn(each, 300, 400));

        assertThat(on(0).restorer().undo(new EventRange(false, 300, 400), false).events())
                .isEqualTo(100);

        pods.restart(1);
        assertSameAsTwin();
    }

    /** Appends a record as a replica would that has not halted. */
    private void appendBehind(Event event) {
        assertThatThrownBy(() -> on(0).replica()
                        .submitRestore(new TimedEvent(pods.clock.millis(), event).encode(), Duration.ofSeconds(30)))
                .hasMessageContaining("takes no writes");
    }

    @Test
    void theRecordsBehindItAreKeptUnlessTheyFailToo() throws IOException {
        sendBrokenRecord();
        appendBehind(broken());
        appendBehind(Rows.event(Feed.EXAMPLES, Rows.examples(300, 400)));
        Engines.learn(twin, 300, 400);

        assertThat(on(0).restorer().undo(new EventRange(false, 300, 301), false).failedRecords())
                .isEqualTo(2);

        assertSameAsTwin();
    }

    @Test
    void aRollbackOfAHaltedModelTakesBackTheFeedsSettingsOfAnUpload() throws IOException {
        var file =
                new ByteArrayInputStream(Engines.download(twin, twin.snapshots().take()));
        Restored uploaded = on(0).restorer().upload(new Upload(file, null, 0.5, features -> {}));
        sendBrokenRecord();

        on(0).restorer().rollback(uploaded.before().name());

        Stream.of(on(0), twin).forEach(each -> Engines.learn(each, 300, 400));
        assertSameAsTwin();
    }

    @Test
    void aRollbackEndsItToo() throws IOException {
        SnapshotId early = on(0).snapshots().take();
        Engines.learn(on(0), 8000, 8100);
        sendBrokenRecord();

        on(0).restorer().rollback(early.name());

        Stream.of(on(0), twin).forEach(each -> Engines.learn(each, 300, 400));
        assertSameAsTwin();
    }
}
