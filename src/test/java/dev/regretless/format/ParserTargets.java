package dev.regretless.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.engine.restore.SnapshotFile;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Feed;
import dev.regretless.feature.InputLimits;
import dev.regretless.feature.RowBlock;
import dev.regretless.format.audit.ValidatingRowReader;
import dev.regretless.format.json.Json;
import dev.regretless.format.jsonrows.JsonEvents;
import dev.regretless.format.jsonrows.JsonRow;
import dev.regretless.format.request.Auction;
import dev.regretless.format.request.Message;
import dev.regretless.format.request.MessageRows;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.format.request.Tensors;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowReader;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import dev.regretless.log.Topic;
import dev.regretless.model.Delivery;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.LearnerType;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.SourceSettings;
import dev.regretless.service.view.SummaryView;
import dev.regretless.state.BadStateException;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/**
 * Feeds bytes to each parser, and whatever one accepts to a model. Anything but a clean refusal is a fault. The first
 * byte chooses the parser. Seeded tests and Jazzer both call it.
 */
public final class ParserTargets {
    private static final String SETTINGS =
            "{'memory':'1MiB','clickWindow':'1s','features':{'fields':{'n':'numeric','s':'scaled',"
                    + "'tags':'list','embedding':'vector','at':'time'},"
                    + "'crosses':[['f','f'],['site','n']]}}";
    private static final ModelSettings PARSED = Rows.settings(SETTINGS);
    private static final RequestLimits LIMITS = new RequestLimits(100, 100, 10_000);
    private static final int PARSERS = 12;
    private static final int SNAPSHOTS = 9;
    private static final int MESSAGES = 10;
    static final int WEIGHTS = 11;

    private ParserTargets() {}

    /** Good input for each parser, to start from. */
    static List<byte[]> seeds() throws IOException {
        List<String> texts = List.of(
                "Title\nclick;site;n;s\n1;\"a;b\";0,5;3\nno;c;1e-05;\n",
                Rows.json("{'label':1,'id':7,'weight':2,'features':{'f':['a',2.5e3,true],'n':-1,'s':4}}\n"),
                "1 2 0.5 'tag|f:2 a b:3 :4 c:x |site z\n",
                "+1 3:1 1:7:.5 # why\n",
                Rows.json("{'events':[{'label':'no','features':{'site':'a','n':1}},{'label':1,'features':{}}]}"),
                Rows.json("{'features':{'f':'a'},'candidates':[{'id':1,'features':{'f':2,'n':3}}],'top':1,"
                        + "'explore':1.5,'unit':'u1'}"),
                Rows.json("{'id':'r','inputs':[{'name':'n','shape':[2,1],'datatype':'FP64','data':[[1],[2.5]]}]}"),
                Rows.json(SETTINGS.replace("{'memory'", "{'learner':{'type':'ons','radius':2},'memory'")));
        var seeds = new ArrayList<byte[]>();
        texts.forEach(text -> seeds.add(((char) seeds.size() + text).getBytes(UTF_8)));
        byte[] parquet = Files.readAllBytes(Path.of("src/test/resources/parquet/spark.parquet"));
        seeds.add(ByteBuffer.allocate(1 + parquet.length)
                .put((byte) seeds.size())
                .put(parquet)
                .array());
        Stream.of(
                        "\0ad,impressions,clicks\na,'1,200',7\nb,--,--\nc,"
                                + "3,5\nad,impressions,clicks\nTotal: all,1203,12,\n",
                        "\1[\n{'click':1,'f':{'a':'x','b':{'c':2},'d':[{'e':NaN}]}},\n{'click':-0.0,'f':{'w':0.5}}]",
                        "\4[{'y':1,'f':{'a':'x'}},{'y':0,'n':2}]",
                        "\4{'label':1,'features':{},'time':'Sat, 14 Mar 2026 8:00:01,5 PM +02:00'}")
                .forEach(text -> seeds.add(Rows.json(text).getBytes(UTF_8)));
        for (int type = 0; type < LearnerType.values().length; type++) {
            seeds.add(new byte[] {SNAPSHOTS, (byte) type, 0, 0, 9, 1, 0, 0, 0, 0, 0, 0, 0, 3});
        }
        Stream.of(
                        "a{'id':'i','time':'2026-01-31 12:00:00','site':'a','tags':['x'],'probability':0.5}",
                        "b{'id':7,'time':1769860800,'more':{'a':[]}}",
                        "c{'events':[{'label':1,'time':1,'features':{'n':2}}]}~1 |f a~{'click':'no','s':4}")
                .forEach(text -> seeds.add(((char) MESSAGES + Rows.json(text)).getBytes(UTF_8)));
        for (byte answer = 0; answer < 2; answer++) {
            seeds.add(new byte[] {WEIGHTS, answer, 0, 9, 9, 1, 0, 0, 0, 0, 0, 0, 0, 3});
        }
        return seeds;
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        accepts(input);
    }

    static boolean accepts(byte[] input) throws IOException {
        if (input.length < 2) {
            return false;
        }
        byte[] body = Arrays.copyOfRange(input, 1, input.length);
        try {
            feed(Math.floorMod(input[0], PARSERS), body, new FeatureHasher(PARSED.features(), InputLimits.DEFAULT));
            return true;
        } catch (InvalidInputException
                | UnreadableInputException
                | BadStateException
                | ZipException
                | EOFException refused) {
            return false;
        }
    }

    private static void feed(int parser, byte[] body, FeatureHasher hasher) throws IOException {
        switch (parser) {
            case 0, 1, 2, 3, 8 -> {
                RowFiles.Opened file =
                        RowFiles.open("", new ByteArrayInputStream(body), Format.values()[Math.min(parser, 4)], UTF_8);
                learn(RowFiles.reader(file.format(), file.bytes(), hasher, ReadOptions.DEFAULT), hasher, body);
            }
            case 4 -> learn(new JsonEvents(body, new JsonRow(hasher, ReadOptions.DEFAULT, true)), hasher, body);
            case 5 -> {
                Auction auction = Auction.read(body, hasher, new Features(), LIMITS);
                var model = new Model(PARSED);
                for (double probability : Rows.auction(
                        model,
                        auction.context(),
                        auction.candidates() == null
                                ? new RowBlock(0)
                                : auction.candidates().rows(),
                        auction.width() > 0)) {
                    requireProbability(probability);
                }
                requireDefinedLogits(model);
            }
            case 6 -> {
                // Whatever follows the last brace is the binary data.
                int json = new String(body, StandardCharsets.ISO_8859_1).lastIndexOf('}') + 1;
                Tensors.read(body, json, hasher, LIMITS).rows().forEach(row -> hasher.finish(row, false));
            }
            case 7 -> {
                var model = new Model(ModelSettings.parse(Json.object(body)));
                use(model);
                requireDefinedLogits(model);
            }
            case MESSAGES -> readMessages(body, hasher);
            case WEIGHTS -> ForgedWeights.follow(body);
            default ->
                use(SnapshotFile.read(
                        new ByteArrayInputStream(ForgedSnapshots.forge(body)),
                        head -> {
                            if (head.settings().memoryBytes() > 1 << 24) {
                                throw new InvalidInputException("it does not fit the heap");
                            }
                        },
                        Long.MAX_VALUE));
        }
    }

    /** The first byte chooses the feed, and tildes part the messages. A bad one must not end the reading. */
    private static void readMessages(byte[] body, FeatureHasher hasher) throws IOException {
        var source = new SourceSettings(
                "k", "t", Feed.values()[Math.floorMod(body[0], 3)], 0, new TreeMap<>(), null, List.of());
        List<Message> messages = Stream.of(
                        new String(body, 1, body.length - 1, StandardCharsets.ISO_8859_1).split("~", -1))
                .map(text -> Message.of(
                        0,
                        new Topic.Message(0, 1, text.getBytes(StandardCharsets.ISO_8859_1)),
                        source,
                        System.currentTimeMillis()))
                .toList();
        var rows = new ValidatingRowReader(
                new MessageRows(messages, MessageRows.optionsOf(source), hasher), hasher, PARSED::check, 10_000);
        var model = new Model(PARSED);
        try {
            for (var row = new Example(); rows.next(row); ) {
                requireProbability(Rows.take(model, row));
            }
        } catch (UnreadableInputException | InvalidInputException e) {
            throw new AssertionError("one message has stopped the rest", e);
        }
        if (rows.skipped() > 0) {
            throw rows.faults().get(0);
        }
    }

    private static void learn(RowReader reader, FeatureHasher hasher, byte[] body) throws IOException {
        var rowReader = new ValidatingRowReader(reader, hasher, PARSED::check, body.length % 2 * 100);
        var model = new Model(PARSED);
        for (var row = new Example(); rowReader.next(row); ) {
            requireProbability(Rows.take(model, row));
            requireDefinedLogits(model);
        }
    }

    private static void use(Model model) {
        model.apply(new TimedEvent(2000, new Event.Tick()), Delivery.DIRECT);
        model.apply(new TimedEvent(4000, Rows.event(Feed.CLICKS, Rows.clicks(0, 30))), Delivery.DIRECT);
        DoubleStream.of(Rows.train(model, Format.VW, "1 |f a:1\n0 |f a:-1")).forEach(ParserTargets::requireProbability);
        var rounds = new AtomicInteger();
        Json.write(SummaryView.of(model, model.regretProblem().solve(() -> rounds.incrementAndGet() < 5)));
    }

    /** An undefined logit is served as 0.5. Only a forged snapshot may lead to one. */
    private static void requireDefinedLogits(Model model) {
        if (model.undefinedLogits().count() != 0) {
            throw new AssertionError("valid input led to a logit that is not a number");
        }
    }

    private static void requireProbability(double p) {
        if (!(p > 0 && p < 1)) {
            throw new AssertionError(p + " is not a probability");
        }
    }

    /** Writes the seeds into a directory, as a corpus. */
    public static void main(String[] arguments) throws IOException {
        for (byte[] seed : seeds()) {
            Files.write(Files.createTempFile(Path.of(arguments[0]), "seed", ""), seed);
        }
    }
}
