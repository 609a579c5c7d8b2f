package dev.regretless.engine;

import dev.regretless.feature.Feed;
import dev.regretless.follow.ModelCopy;
import dev.regretless.support.Following;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** What a model with {@code auto} sends its followers. Those of earlier releases are of revisions that are refused. */
public final class TodaysWeights {
    private TodaysWeights() {}

    /** Returns a full copy, and the delta that follows it. */
    public static List<byte[]> copyAndDelta() {
        try {
            Path root = Files.createTempDirectory("weights");
            try (Engine engine = Engines.start(root, new Engines.TestClock(), Engines.KEEP_ALL)) {
                engine.create("auto", ReleasedData.settings("auto", ""));
                LiveModel model = engine.model("auto");
                Following.write(model, Feed.EXAMPLES, Rows.examples(0, 3000));
                var follower = new ModelCopy("auto");
                byte[] copy = Following.answer(model, null);
                Following.take(follower, copy);
                Following.write(model, Feed.EXAMPLES, Rows.examples(3000, 3100));
                return List.of(copy, Following.answer(model, follower.cursor()));
            } finally {
                FileSystemUtils.deleteRecursively(root);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
