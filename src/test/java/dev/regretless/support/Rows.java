package dev.regretless.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.engine.restore.SnapshotFile;
import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.ExampleBlock;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Feed;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.InputLimits;
import dev.regretless.feature.RowBlock;
import dev.regretless.format.RowFiles;
import dev.regretless.format.audit.ValidatingRowReader;
import dev.regretless.format.json.Json;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.learn.math.Logistic;
import dev.regretless.measure.Score;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.model.RowObserver;
import dev.regretless.predict.AuctionScorer;
import dev.regretless.predict.ModelSettings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Settings, rows and events from short text. */
public final class Rows {
    private Rows() {}

    /** JSON from text with single quotes. */
    public static String json(String text, Object... values) {
        return String.format(Locale.ROOT, text, values).replace('\'', '"');
    }

    public static ModelSettings settings(String text, Object... values) {
        return ModelSettings.parse(document(text, values));
    }

    public static Map<?, ?> document(String text, Object... values) {
        return Json.object(json(text, values).getBytes(UTF_8));
    }

    public static List<Example> read(ModelSettings settings, Format format, RowKind kind, byte[] bytes) {
        var rows = new ArrayList<Example>();
        forEach(settings, format, kind, bytes, rows::add);
        return rows;
    }

    static void forEach(ModelSettings settings, Format format, RowKind kind, byte[] bytes, Consumer<Example> action) {
        forEach(
                new FeatureHasher(settings.features(), InputLimits.DEFAULT),
                settings::check,
                format,
                kind,
                bytes,
                action);
    }

    private static void forEach(
            FeatureHasher hasher,
            Consumer<Features> check,
            Format format,
            RowKind kind,
            byte[] bytes,
            Consumer<Example> action) {
        try {
            RowFiles.Opened file = RowFiles.open("", new ByteArrayInputStream(bytes), format, UTF_8);
            var reader = RowFiles.reader(
                    file.format(), file.bytes(), hasher, ReadOptions.DEFAULT.in(kind, ReadOptions.Context.NONE));
            var rowReader = new ValidatingRowReader(reader, hasher, check, 0);
            for (var row = new Example(); rowReader.next(row); row = new Example()) {
                action.accept(row);
            }
        } catch (UnreadableInputException e) {
            throw e.fault();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<Example> read(ModelSettings settings, Format format, String text) {
        return read(settings, format, RowKind.EXAMPLE, text.getBytes(UTF_8));
    }

    /** A directory with these fields. */
    public static FieldNames names(String... fields) {
        var hasher = new FeatureHasher(settings("{}").features(), InputLimits.DEFAULT);
        hasher.noteNamesMissingFrom(FieldNames.NONE);
        Stream.of(fields).forEach(hasher::field);
        return hasher.notedNames();
    }

    /** One request's event, from JSON lines. */
    public static Event.Rows event(Feed feed, List<String> lines) {
        return new Event.Rows(
                feed, 0, batch(new FeatureHasher(settings("{}").features(), InputLimits.DEFAULT), feed, lines));
    }

    public static ExampleBatch batch(FeatureHasher hasher, Feed feed, List<String> lines) {
        RowKind kind =
                feed == Feed.EXAMPLES ? RowKind.EXAMPLE : feed == Feed.CLICKS ? RowKind.CLICK : RowKind.IMPRESSION;
        var batch = new ExampleBatch();
        forEach(hasher, row -> {}, Format.JSONL, kind, String.join("\n", lines).getBytes(UTF_8), batch::add);
        return batch;
    }

    /** Examples with ids from {@code from} up to {@code to}. Each id always has the same features and label. */
    public static List<String> examples(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(id -> {
                    var random = new SplittableRandom(id);
                    int site = random.nextInt(8);
                    int ad = random.nextInt(30);
                    boolean click =
                            random.nextDouble() < Logistic.sigmoid(-2.5 + 0.3 * site + (ad % 3 == 0 ? 1 : -0.5));
                    return json(
                            "{'id':'e%d','features':{'site':'s%d','ad':'a%d','price':%d},'label':%b}",
                            id, site, ad, random.nextInt(500), click);
                })
                .toList();
    }

    /** The same examples, each with a click, as a bot would leave them. */
    public static List<String> allClicked(int from, int to) {
        return examples(from, to).stream()
                .map(row -> row.replace("false", "true"))
                .toList();
    }

    /** The same examples as impressions. */
    public static List<String> impressions(int from, int to) {
        return examples(from, to).stream()
                .map(line -> line.replaceFirst(",\"label\":\\w+", ""))
                .toList();
    }

    /** The clicks of those impressions. */
    public static List<String> clicks(int from, int to) {
        return examples(from, to).stream()
                .filter(line -> line.contains("true"))
                .map(line -> line.replaceFirst(",\"features.*", "}"))
                .toList();
    }

    /** Returns what the log would hold of a file's rows, so that two files can be compared. */
    public static List<String> hashed(String settings, Format format, byte[] file) {
        return read(settings(settings), format, RowKind.EXAMPLE, file).stream()
                .map(row -> row.clicks() + "/" + row.impressions() + " x" + row.weight() + " #" + row.id() + " "
                        + row.features().size() + ":" + row.features().contentHash())
                .toList();
    }

    public static List<String> hashed(String settings, Format format, String text) {
        return hashed(settings, format, text.getBytes(UTF_8));
    }

    /** Takes each row, and returns what it was scored. */
    public static double[] train(Model model, Format format, String text) {
        double[] scores = read(model.status().settings(), format, text).stream()
                .mapToDouble(row -> take(model, row))
                .toArray();
        model.publish();
        return scores;
    }

    public static double predict(Model model, String features) {
        byte[] line = json("{'features':" + features + "}").getBytes(UTF_8);
        return Logistic.sigmoid(model.predictor()
                .logit(read(model.status().settings(), Format.JSONL, RowKind.QUERY, line)
                        .get(0)
                        .features()));
    }

    public static byte[] snapshot(Model model) throws IOException {
        var bytes = new ByteArrayOutputStream();
        SnapshotFile.write(bytes, model);
        return bytes.toByteArray();
    }

    /** The model after a trip through its stored form. */
    public static Model restarted(Model model) throws IOException {
        return SnapshotFile.read(new ByteArrayInputStream(snapshot(model)), settings -> {}, Long.MAX_VALUE);
    }

    public static byte[] gzip(byte[] bytes) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    /** Returns the probability of each candidate of an auction. */
    public static double[] auction(Model model, Features context, RowBlock candidates, boolean explore) {
        var hasher = new FeatureHasher(model.status().settings().features(), InputLimits.DEFAULT);
        AuctionScorer scorer = new AuctionScorer(model.servingState(), context, hasher, candidates.rows(), explore);
        for (int row = 0; row < candidates.rows(); row++) {
            scorer.add(candidates.features(), candidates.start(row), candidates.end(row));
        }
        return IntStream.range(0, candidates.rows())
                .mapToDouble(scorer.rank(new double[0])::probability)
                .toArray();
    }

    public static RowBlock block(Stream<Features> rows) {
        var block = new RowBlock(0);
        rows.forEach(block::add);
        return block;
    }

    /** Has a model take one row outside any log, and returns the probability that it was given. */
    public static double take(Model model, Example row) {
        var block = new ExampleBlock(1);
        block.blank().set(row);
        block.add();
        double[] given = new double[1];
        model.take(block, new RowObserver() {
            @Override
            public void passedOver(Example example) {
                given[0] = model.score(example);
            }

            @Override
            public void scored(Example example, double otherWeight, Score score, long key) {
                given[0] = score.probability();
            }
        });
        return given[0];
    }
}
