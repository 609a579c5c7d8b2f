package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.feature.Feed;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.Model;
import dev.regretless.predict.ModelSettings;
import dev.regretless.service.FormatService;
import dev.regretless.state.FormatLevel;
import dev.regretless.store.Log;
import dev.regretless.store.file.FileLogs;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import dev.regretless.support.Services;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormatLevelTest {
    private static final Map<?, ?> SETTINGS = Rows.document("{'memory':'1MiB'}");

    private final Engines.TestClock clock = new Engines.TestClock();

    @TempDir
    Path directory;

    private static int storedLevel(LiveModel model) throws IOException {
        try (InputStream snapshot = new ByteArrayInputStream(Engines.download(model, model.snapshot()))) {
            return ByteBuffer.wrap(snapshot.readNBytes(8)).getInt(4);
        }
    }

    private static InputStream snapshotAt(FormatLevel level) throws IOException {
        return new ByteArrayInputStream(Rows.snapshot(new Model(ModelSettings.parse(SETTINGS, level, level))));
    }

    @Test
    void aNewDeploymentStartsAtTheNewestLevel() throws IOException {
        try (Engine engine = Engines.start(directory, clock, Engines.KEEP_ALL)) {
            engine.create("m", SETTINGS);

            assertThat(engine.formatLevel()).isEqualTo(FormatLevel.NEWEST);
            assertThat(storedLevel(engine.model("m"))).isEqualTo(FormatLevel.NEWEST.number());
        }
    }

    @Test
    void anOlderDeploymentIsWrittenAtItsOwnLevelUntilThatIsRaised() throws IOException {
        try (Engine engine = Engines.startAtFirstLevel(directory, clock)) {
            engine.create("m", SETTINGS);
            Engines.learn(engine.model("m"), 0, 100);
            assertThat(storedLevel(engine.model("m"))).isEqualTo(1);
            for (String name : List.of("m", "new")) {
                assertThatThrownBy(() -> engine.upload(name, snapshotAt(FormatLevel.V2)))
                        .isInstanceOfSatisfying(
                                Refusal.class,
                                refusal -> assertThat(refusal.reason()).isEqualTo(Reason.CONFLICT))
                        .hasMessageContainingAll("needs format level 2", "PUT /v1/format");
            }

            engine.raiseFormat(FormatLevel.V2);
            engine.raiseFormat(FormatLevel.V1);

            assertThat(engine.formatLevel()).isEqualTo(FormatLevel.V2);
            assertThat(storedLevel(engine.model("m"))).isEqualTo(2);
            assertThat(engine.model("m").checksums().version()).isEqualTo(100);
            assertThat(engine.upload("new", snapshotAt(FormatLevel.V2))).isTrue();
        }
    }

    @Test
    void theUseCaseRaisesOnlyAsFarAsItIsAsked() throws IOException {
        try (Engine engine = Engines.startAtFirstLevel(directory, clock)) {
            engine.create("m", SETTINGS);
            var format = new FormatService(engine);

            assertThat(format.raise(1)).isEqualTo(1);
            assertThat(storedLevel(engine.model("m"))).isEqualTo(1);
            assertThat(format.raise(2)).isEqualTo(2);
            assertThat(storedLevel(engine.model("m"))).isEqualTo(2);
        }
    }

    @Test
    void aStandaloneServiceRaisesTheLevelBeforeItIsReady() throws IOException {
        Services.start(Releases.data("0.1.0", directory)).close();
        try (Engine engine = Engines.start(directory, clock, Engines.KEEP_ALL)) {
            assertThat(engine.formatLevel()).isEqualTo(FormatLevel.NEWEST);
            assertThat(engine.models())
                    .isNotEmpty()
                    .allMatch(model -> model.model().level() == FormatLevel.NEWEST);
        }
    }

    @Test
    void aModelWhosePodDiedWhileRaisingTheLevelCatchesUp() throws IOException {
        try (Engine engine = Engines.startAtFirstLevel(directory, clock)) {
            engine.create("m", SETTINGS);
        }
        try (Log catalog = new FileLogs(directory.resolve("logs"), 4096).open(Catalog.STREAM)) {
            ByteBuffer event = Catalog.raiseFormat(FormatLevel.V2).get(0);
            catalog.append(ByteBuffer.allocate(Long.BYTES + event.remaining())
                            .putLong(0)
                            .put(event)
                            .array())
                    .join();
        }
        try (Engine engine = Engines.start(directory, clock, Engines.KEEP_ALL)) {
            assertThat(engine.model("m").model().level()).isEqualTo(FormatLevel.V2);
        }
    }

    @Test
    void undoRollbackAndUploadReachAcrossTheRaiseAndNeverLowerTheLevel() throws IOException {
        LiveModel.Checksums last;
        try (Engine engine = Engines.startAtFirstLevel(directory.resolve("live"), clock)) {
            engine.create("m", SETTINGS);
            engine.create("twin", SETTINGS);
            LiveModel model = engine.model("m");
            Engines.learn(model, 0, 100);
            String atFirstLevel = model.snapshot().name();
            String checksumThen = model.checksums().checksum();
            Engines.learn(model, 100, 200);
            engine.raiseFormat(FormatLevel.NEWEST);
            Engines.learn(model, 200, 300);

            model.restorer().undo(new EventRange(false, 150, 250), false);
            Engines.learn(engine.model("twin"), 0, 150);
            Engines.learn(engine.model("twin"), 250, 300);
            assertThat(model.checksums().checksum())
                    .isEqualTo(engine.model("twin").checksums().checksum());
            assertThat(model.model().level()).isEqualTo(FormatLevel.NEWEST);

            model.restorer().rollback(atFirstLevel);
            assertThat(model.checksums().checksum()).isEqualTo(checksumThen);
            assertThat(model.model().level()).isEqualTo(FormatLevel.NEWEST);

            for (String name : List.of("twin", "new")) {
                engine.upload(name, snapshotAt(FormatLevel.V1));
                assertThat(engine.model(name).model().level()).isEqualTo(FormatLevel.NEWEST);
                assertThat(engine.model(name).model().status().settings().defaults())
                        .isEqualTo(FormatLevel.V1);
            }
            last = model.checksums();
            Releases.copy(directory.resolve("live"), directory.resolve("killed"));
        }
        try (Engine engine = Engines.start(directory.resolve("killed"), clock, Engines.KEEP_ALL)) {
            assertThat(engine.model("m").checksums()).isEqualTo(last);
        }
    }

    @Test
    void theNewJoinWaitsForTheRaiseAndThenTakesOverWhatIsPending() throws IOException {
        try (Engine engine = Engines.startAtFirstLevel(directory, clock)) {
            engine.create("m", Rows.document("{'learner':{'type':'ftrl'},'clickWindow':'2s'}"));
            LiveModel model = engine.model("m");
            Event.Rows timed = Rows.event(Feed.CLICKS, List.of(Rows.json("{'id':'x','time':1}")));
            assertThatThrownBy(() -> model.send(timed)).hasMessageContaining("the field 'time' needs format level 2");
            assertThatThrownBy(model::acceptFeeds).hasMessageContaining("needs format level 2");
            assertThatThrownBy(() -> model.reconfigure(Map.of("priorRate", 0.1)))
                    .hasMessageContaining("needs format level 2");

            long kept = model.send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(0, 100)))
                    .version();
            long unwanted = model.send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(100, 150)))
                    .version();
            model.send(Rows.event(Feed.CLICKS, Rows.clicks(0, 50)));
            engine.raiseFormat(FormatLevel.V2);
            model.send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(150, 200)));
            model.send(Rows.event(Feed.CLICKS, Rows.clicks(50, 200)));
            model.restorer().undo(new EventRange(false, kept, unwanted), false);
            for (int second = 0; second < 4; second++) {
                model.send(timed);
                clock.advance(1000);
            }

            engine.create("twin", Rows.document("{'learner':{'type':'ftrl'}}"));
            Engines.learn(engine.model("twin"), 0, 100);
            Engines.learn(engine.model("twin"), 150, 200);
            assertThat(model.checksums().checksum())
                    .isEqualTo(engine.model("twin").checksums().checksum());
        }
    }
}
