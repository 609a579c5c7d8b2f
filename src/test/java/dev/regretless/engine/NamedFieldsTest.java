package dev.regretless.engine;

import static dev.regretless.support.GivenInteractions.field;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.engine.restore.Upload;
import dev.regretless.feature.Feed;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.InputLimits;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.model.EventRange;
import dev.regretless.model.Receipt;
import dev.regretless.service.RowFormat;
import dev.regretless.service.RowOptions;
import dev.regretless.service.ServiceLimits;
import dev.regretless.service.WriteService;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NamedFieldsTest {
    private static final Map<?, ?> SETTINGS = Rows.document("{'learner':{'type':'ftrl'},'memory':'1MiB'}");

    private final Engines.TestClock clock = new Engines.TestClock();
    private final WriteService writes = new WriteService(
            new ServiceLimits(InputLimits.DEFAULT, new RequestLimits(100, 100, 1000), 1 << 25, 1 << 20, 1));

    @TempDir
    Path directory;

    private Receipt write(LiveModel model, Feed feed, String text, String key) throws IOException {
        return writes.write(model, feed, Rows.json(text).getBytes(UTF_8), RowOptions.of(RowFormat.DETECTED), key)
                .receipt();
    }

    private static void assertNames(LiveModel model, String... names) {
        FieldNames known = model.model().status().fieldNames();
        assertThat(Stream.of(names).map(name -> known.get(field(name)))).containsExactly(names);
        assertThat(known.size()).isEqualTo(names.length);
    }

    @Test
    void namesFromEveryFormatAndFeedOutliveARollbackAnUndoARestartAndAnUpload() throws IOException {
        String[] all = {"Site", "user", "7", "item"};
        try (Engine engine = Engines.start(directory, clock, Engines.KEEP_ALL)) {
            engine.create("m", SETTINGS);
            LiveModel model = engine.model("m");
            write(model, Feed.EXAMPLES, "click,Site\n1,a", "first");
            assertThat(write(model, Feed.EXAMPLES, "click,Site\n1,a", "first")).isEqualTo(new Receipt(0, 1, 1));
            write(model, Feed.EXAMPLES, "1 1 0.5 |user u", null);
            write(model, Feed.EXAMPLES, "1 7:3:1", null);
            String snapshot = model.snapshots().take().name();
            assertThat(write(model, Feed.IMPRESSIONS, "{'id':'1','features':{'item':'i'}}", null)
                            .version())
                    .isEqualTo(4);
            assertNames(model, all);

            model.restorer().undo(new EventRange(false, 0, 1), false);
            assertNames(model, all);
            model.restorer().rollback(snapshot);
            assertNames(model, all);
            write(model, Feed.EXAMPLES, "click,late\n1,a", null);
            Path killed = Releases.copy(directory.resolve("logs"), directory.resolve("killed/logs"))
                    .getParent();
            Releases.copy(directory.resolve("snapshots"), killed.resolve("snapshots"));
            try (Engine replica = Engines.start(killed, clock, Engines.KEEP_ALL)) {
                assertThat(replica.model("m").checksums()).isEqualTo(model.checksums());
            }
            engine.upload(
                    "copy",
                    Upload.of(new ByteArrayInputStream(
                            Engines.download(model, model.snapshots().take()))));
            assertNames(engine.model("copy"), "Site", "user", "7", "item", "late");
        }
    }
}
