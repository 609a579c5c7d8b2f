package dev.regretless.format;

import dev.regretless.feature.Feed;
import dev.regretless.format.row.Format;
import dev.regretless.input.Options;
import dev.regretless.model.Delivery;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.LearnerType;
import dev.regretless.source.SourceStep;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Forges a snapshot of each learner, with a challenger, pending impressions and a source, and those of earlier
 * releases.
 */
final class ForgedSnapshots {
    private static final List<ForgedStream> HONEST = Stream.concat(
                    Stream.of(LearnerType.values()).map(ForgedSnapshots::honest),
                    Stream.of(released("0.1.0", "auto-1"), released("0.1.0", "pending-1"), released("0.2.0", "auto-1")))
            .toList();

    private ForgedSnapshots() {}

    private static ForgedStream honest(LearnerType type) {
        var model = new Model(Rows.settings(
                "{'learner':{'type':'%s'},'memory':'1MiB','clickWindow':'1s','sources':[{'connection':'k',"
                        + "'topic':'t','feed':'clicks'}]}",
                Options.spelling(type)));
        model.apply(
                new TimedEvent(1, new Event.AddChallenger("c", Map.of("learner", Map.of("type", "ftrl")))),
                Delivery.DIRECT);
        Rows.train(model, Format.VW, "1 |f a:1\n0 |f a:-1\n0 |f a:1");
        model.apply(new TimedEvent(2, Rows.event(Feed.IMPRESSIONS, Rows.impressions(0, 3))), Delivery.DIRECT);
        var seek = new SourceStep.Seek(
                model.status().sources().get(0).fingerprint(),
                "",
                "id",
                List.of(new SourceStep.Jump(0, SourceStep.NO_OFFSET, 5, 0)));
        model.apply(new TimedEvent(3, Event.Rows.none(Feed.CLICKS).takenBy(seek)), Delivery.DIRECT);
        try {
            return new ForgedStream(Rows.snapshot(model));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ForgedStream released(String release, String model) {
        try (var zip =
                FileSystems.newFileSystem(Releases.FIXTURES.resolve(release).resolve("cases/downloads.zip"))) {
            return new ForgedStream(Files.readAllBytes(zip.getPath(model)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The recipe's first byte is a learner's number. The next three numbers are for the earlier releases. */
    static byte[] forge(byte[] recipe) {
        return HONEST.get(Math.floorMod(recipe[0], HONEST.size())).forge(recipe);
    }
}
