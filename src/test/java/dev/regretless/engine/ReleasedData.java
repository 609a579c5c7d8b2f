package dev.regretless.engine;

import dev.regretless.feature.ExampleBatch;
import dev.regretless.format.Format;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.Model;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.LearnerType;
import dev.regretless.settings.Options;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Makes a data directory with every learner and every kind of event, for a release to commit. It ends as a kill would
 * leave it, so opening it takes both snapshots and logs.
 */
public final class ReleasedData {
    private static final List<String> PROBES =
            List.of("{'site':'s1','ad':'a3','price':42}", "{'site':'s7','ad':'new','price':0.125}");

    private ReleasedData() {}

    /** A line for each model: its name, checksums and predictions. */
    static List<String> describe(Engine engine) throws IOException {
        var lines = new ArrayList<String>();
        for (LiveModel model : engine.models()) {
            Stream<String> probes = model.name().equals("ftrl-1d") ? Stream.of("{'x':1}") : PROBES.stream();
            lines.add(model.name() + " " + model.checksums()
                    + probes.map(probe -> String.format(Locale.ROOT, " %.15f", Rows.predict(model.model(), probe)))
                            .collect(Collectors.joining()));
        }
        return lines;
    }

    /** Writes {@code data.zip} and {@code expected.txt} into the directory that it is given. */
    public static void main(String[] arguments) throws IOException {
        Path root = Files.createTempDirectory("released");
        Path release = Files.createDirectories(Path.of(arguments[0]));
        var clock = new Engines.TestClock();
        try (Engine engine = Engines.start(root, clock, Engines.KEEP_ALL);
                var zip = new ZipOutputStream(Files.newOutputStream(release.resolve("data.zip")))) {
            for (LearnerType type : LearnerType.values()) {
                addLearner(engine, Options.spelling(type), "");
            }
            addLearner(engine, "ons", ",'step':'theory','radius':0.2,'projection':'exact','average':true");
            addLearner(engine, "ftrl", ",'l1':0.5,'halfLife':100");
            addEveryEvent(engine, clock);
            Files.write(release.resolve("expected.txt"), describe(engine));
            for (Path file : Engines.files(root)) {
                zip.putNextEntry(new ZipEntry(root.relativize(file).toString()));
                Files.copy(file, zip);
            }
        }
    }

    static Map<?, ?> settings(String type, String keys) {
        String features = type.equals("ftrl-1d")
                ? ""
                : ",'features':{'fields':{'n':'numeric','s':'scaled'},'crosses':[['site','ad']]}";
        return Rows.document(
                "{'learner':{'type':'%s'%s},'memory':'1MiB','regret':{'window':20}%s}", type, keys, features);
    }

    private static void addLearner(Engine engine, String type, String keys) throws IOException {
        String name = keys.isEmpty() ? type : type + "-keys";
        boolean plain = type.equals("ftrl-1d");
        engine.create(name, settings(type, keys));
        LiveModel model = engine.model(name);
        for (int half = 0; half < 2; half++) {
            var batch = new ExampleBatch();
            String rows = String.join("\n", Rows.examples(100 * half, 100 * half + 100))
                    .replaceAll(
                            plain ? "\"features\":\\{.*?}" : "\"price\":(\\d+)",
                            plain ? "\"features\":{\"x\":1}" : "$0,\"n\":0.$1,\"s\":$1");
            Rows.read(model.model().status().settings(), Format.JSONL, rows).forEach(batch::add);
            model.send(new Event.Rows(Event.Feed.EXAMPLES, half, batch));
            if (half == 0) {
                model.snapshot();
            }
        }
    }

    private static void addEveryEvent(Engine engine, Engines.TestClock clock) throws IOException {
        engine.create("deleted", Rows.document("{}"));
        engine.delete("deleted");
        byte[] seed = Rows.snapshot(new Model(Rows.settings("{'clickWindow':'1s','memory':'1MiB'}")));
        engine.upload("events", new ByteArrayInputStream(seed));
        engine.upload("events", new ByteArrayInputStream(seed));
        LiveModel model = engine.model("events");
        model.addChallenger("kept", Map.of("learner", Map.of("type", "bayes")));
        model.send(Rows.event(Event.Feed.IMPRESSIONS, Rows.impressions(0, 20)));
        model.restorer().rollback(model.snapshot().name());
        model.reconfigure(Map.of("negativeSampleRate", 0.5));
        model.addChallenger("winner", Map.of("crosses", List.of(List.of("site", "ad"))));
        model.addChallenger("loser", Map.of());
        model.send(Rows.event(Event.Feed.CLICKS, Rows.clicks(0, 40)));
        long version = Engines.learn(model, 0, 50).version();
        clock.advance(1500);
        model.follower().submit(new TimedEvent(clock.millis(), new Event.Tick()).encode());
        model.freeze(true);
        Engines.learn(model, 50, 60);
        model.freeze(false);
        model.removeChallenger("loser");
        model.promote("winner");
        model.restorer().undo(new EventRange(false, version - 10, version), false);
        model.send(Rows.event(Event.Feed.IMPRESSIONS, Rows.impressions(20, 40)));
    }
}
