package dev.regretless.engine;

import dev.regretless.engine.restore.Upload;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.follow.ModelCopy;
import dev.regretless.format.row.Format;
import dev.regretless.input.Options;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.Model;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.LearnerType;
import dev.regretless.source.SourceStatus;
import dev.regretless.source.SourceStep;
import dev.regretless.support.Following;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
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

    /** Writes {@code data.zip}, {@code expected.txt} and {@code weights} into the directory that it is given. */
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
            addLearner(engine, "auto", ",'interactions':false");
            addSources(engine, clock);
            addSteering(engine);
            addTimed(engine);
            recordWeights(engine, Files.createDirectories(release.resolve("weights")));
            Files.write(release.resolve("expected.txt"), describe(engine));
            for (Path file : Releases.files(root)) {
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
            model.send(new Event.Rows(Feed.EXAMPLES, half, batch));
            if (half == 0) {
                model.snapshots().take();
            }
        }
    }

    private static void addEveryEvent(Engine engine, Engines.TestClock clock) throws IOException {
        engine.create("deleted", Rows.document("{}"));
        engine.delete("deleted");
        byte[] seed = Rows.snapshot(new Model(Rows.settings("{'clickWindow':'1s','memory':'1MiB'}")));
        engine.upload("events", Upload.of(new ByteArrayInputStream(seed)));
        engine.upload("events", Upload.of(new ByteArrayInputStream(seed)));
        LiveModel model = engine.model("events");
        model.steering().addChallenger("kept", Map.of("learner", Map.of("type", "bayes")), features -> {});
        model.send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(0, 20)));
        model.restorer().rollback(model.snapshots().take().name());
        model.steering().reconfigure(Map.of("negativeSampleRate", 0.5));
        model.steering().addChallenger("winner", Map.of("crosses", List.of(List.of("site", "ad"))), features -> {});
        model.steering().addChallenger("loser", Map.of(), features -> {});
        model.send(Rows.event(Feed.CLICKS, Rows.clicks(0, 40)));
        long version = Engines.learn(model, 0, 50).version();
        clock.advance(1500);
        model.replica().submit(new TimedEvent(clock.millis(), new Event.Tick()).encode());
        model.steering().freeze(true);
        Engines.learn(model, 50, 60);
        model.steering().freeze(false);
        model.steering().removeChallenger("loser");
        model.steering().promote("winner", null, features -> {});
        model.restorer().undo(new EventRange(false, version - 10, version), false);
        model.send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(20, 40)));
    }

    /** Each kind of step, and impressions that are pending in a snapshot and after it. */
    private static void addSources(Engine engine, Engines.TestClock clock) throws IOException {
        engine.create(
                "sources",
                Rows.document("{'memory':'1MiB','clickWindow':'1s','sources':[{'connection':'k','topic':'shown',"
                        + "'feed':'impressions'},"
                        + "{'connection':'k','topic':'clicked','feed':'clicks','from':'earliest',"
                        + "'id':'of'}]}"));
        LiveModel model = engine.model("sources");
        List<SourceStatus> sources = model.model().status().sources();
        for (SourceStatus source : sources) {
            var jumps = List.of(new SourceStep.Jump(0, SourceStep.NO_OFFSET, 0, 0));
            model.send(Event.Rows.none(source.settings().feed())
                    .takenBy(new SourceStep.Seek(source.fingerprint(), "", "id", jumps)));
        }
        for (int step = 0; step < 4; step++) {
            long time = 1_769_860_800_000L + 700 * step;
            for (SourceStatus source : List.of(sources.get(1), sources.get(0))) {
                Feed feed = source.settings().feed();
                List<String> rows = (feed == Feed.CLICKS
                                ? Rows.clicks(50 * step, 50 * step + 50)
                                : Rows.impressions(50 * step, 50 * step + 50))
                        .stream()
                                .map(row -> row.replaceFirst("\\{", "{\"time\":" + time + ","))
                                .toList();
                model.send(Rows.event(feed, rows)
                        .takenBy(new SourceStep.Read(
                                source.fingerprint(),
                                "id",
                                List.of(new SourceStep.Move(0, 60L * step, 60L * step + 60, time, time + 700, false)),
                                Collections.nCopies(
                                        feed == Feed.CLICKS ? rows.size() : 0, new SourceStep.Click(0, time)),
                                rows.size() + 1,
                                1,
                                0,
                                List.of("partition 0, offset 7: the message is empty"))));
            }
            clock.advance(700);
            if (step == 2) {
                model.snapshots().take();
            }
        }
        model.send(Event.Rows.none(Feed.CLICKS)
                .takenBy(new SourceStep.Stop(sources.get(1).fingerprint(), List.of("bad"))));
        model.steering().acceptFeeds();
    }

    /**
     * What format level 2 adds to rows, settings and challengers, with enough rows for crosses and factors to be found.
     */
    private static void addSteering(Engine engine) throws IOException {
        engine.create(
                "steering",
                Rows.document("{'memory':'1MiB','segments':['site'],'priorRate':0.1,'regret':{'window':20},"
                        + "'features':{'fields':{'tags':'list','at':'time','v':'vector','once':'ignore'}}}"));
        LiveModel model = engine.model("steering");
        model.steering()
                .addChallenger("copy", Rows.document("{'start':'copy','fields':{'price':'ignore'}}"), features -> {});
        for (int half = 0; half < 2; half++) {
            Following.write(model, Feed.EXAMPLES, Following.rows(2500 * half, 2500));
            Following.write(
                    model,
                    Feed.EXAMPLES,
                    List.of(Rows.json("{'features':{'site':'s1','tags':'a|b','at':1769860800,'v':[1,2]},"
                            + "'clicks':40,'impressions':900,'time':1769860800}")));
            if (half == 0) {
                model.restorer()
                        .upload(new Upload(
                                new ByteArrayInputStream(Engines.download(
                                        model, model.snapshots().take())),
                                Upload.Extent.LEARNER,
                                null,
                                features -> {}));
            }
        }
        model.steering().reconfigure(Rows.document("{'features':{'crosses':[['site','price']],'nulls':['none']}}"));
    }

    /** What format level 3 adds: rows with a time, a served probability and a value, features that age, and an arm. */
    private static void addTimed(Engine engine) throws IOException {
        engine.create(
                "timed",
                Rows.document("{'memory':'1MiB','horizon':'7d','downsample':0.5,'regret':{'window':20},"
                        + "'features':{'maxAge':'30d','listSeparators':'/'}}"));
        LiveModel model = engine.model("timed");
        model.steering().addChallenger("arm", Rows.document("{'start':'copy','share':0.25}"), features -> {});
        for (int half = 0; half < 2; half++) {
            String members =
                    Rows.json("{'time':%d,'probability':0.2,'unit':'u','arm':'serving',", 1_769_860_800 + 3600 * half);
            Following.write(
                    model,
                    Feed.EXAMPLES,
                    Rows.examples(1500 * half, 1500 * half + 1500).stream()
                            .map(row -> members + row.substring(1).replace("true}", "true,\"value\":12.5}"))
                            .toList());
            if (half == 0) {
                model.snapshots().take();
            }
        }
    }

    /** For each learner, what a follower is sent: a full copy and a delta, and its answer to an auction after both. */
    private static void recordWeights(Engine engine, Path folder) throws IOException {
        for (String name : List.of(
                "steering", "timed", "auto", "auto-keys", "ftrl-keys", "bayes", "ons", "ftal", "aioli", "ogd")) {
            LiveModel model = engine.model(name);
            var copy = new ModelCopy(name);
            for (String part : List.of("copy", "delta")) {
                byte[] answer = Following.answer(model, copy.cursor());
                Following.take(copy, answer);
                Files.write(folder.resolve(name + "-" + part + ".bin"), answer);
                Files.writeString(folder.resolve(name + ".json"), Following.auction(model));
                Following.write(model, Feed.EXAMPLES, Following.rows(-10 * part.length(), 10));
            }
        }
    }
}
