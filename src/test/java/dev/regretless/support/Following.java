package dev.regretless.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Feed;
import dev.regretless.feature.InputLimits;
import dev.regretless.follow.Cursor;
import dev.regretless.follow.ModelCopy;
import dev.regretless.follow.ServedModel;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.ServingState;
import dev.regretless.service.Catalogs;
import dev.regretless.service.PredictionService;
import dev.regretless.service.RowFormat;
import dev.regretless.service.RowOptions;
import dev.regretless.service.ServiceLimits;
import dev.regretless.service.ServiceMeters;
import dev.regretless.service.WriteService;
import dev.regretless.service.view.HotAnswers;
import dev.regretless.state.StateDigest;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.TableExport;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Followers and their service, with no network between them. */
public final class Following {
    private static final ServiceLimits LIMITS =
            new ServiceLimits(InputLimits.DEFAULT, new RequestLimits(100_000, 5000, 5_000_000), 1 << 26, 1 << 26, 8);
    private static final PredictionService PREDICTIONS = new PredictionService(
            LIMITS,
            new ServiceMeters() {
                @Override
                public void predicted(String model, int probabilities) {}

                @Override
                public void partsChanged() {}
            },
            new Catalogs(1 << 26),
            Following::noChild);

    private Following() {}

    /** Finds children for tests whose requests name none. */
    public static ServedModel noChild(String name) {
        throw new AssertionError("a request has named " + name);
    }

    public static void write(LiveModel model, Feed feed, List<String> rows) throws IOException {
        new WriteService(LIMITS)
                .write(model, feed, rows.toString().getBytes(UTF_8), RowOptions.of(RowFormat.JSON), null);
    }

    /** Rows in which the label depends on a pair of fields, and each has a value of its own that fills the table. */
    public static List<String> rows(int from, int count) {
        return IntStream.range(from, from + count)
                .mapToObj(id -> {
                    var random = new SplittableRandom(id);
                    int site = random.nextInt(6);
                    int ad = random.nextInt(6);
                    boolean click = random.nextDouble() < ((site + ad) % 2 == 0 ? 0.6 : 0.05);
                    return Rows.json(
                            "{'id':'e%d','features':{'site':'s%d','ad':'a%d','price':%d,'once':['x%1$d',"
                                    + "'y%1$d','z%1$d']},'label':%b}",
                            id, site, ad, random.nextInt(500), click);
                })
                .toList();
    }

    /** The service's answer to a follower, with a delta cut first so that it need not wait. */
    public static byte[] answer(ServedModel service, Cursor since) throws IOException {
        var bytes = new ByteArrayOutputStream();
        service.feed().cut();
        service.feed().answer(since, () -> bytes);
        return bytes.toByteArray();
    }

    public static void take(ModelCopy copy, byte[] answer) throws IOException {
        copy.take(new ByteArrayInputStream(answer), System.nanoTime());
    }

    public static void sync(ModelCopy copy, ServedModel service) throws IOException {
        take(copy, answer(service, copy.cursor()));
    }

    /**
     * The JSON that the route {@code predict} answers with, which has the version and every bit of each probability.
     */
    public static String predict(ServedModel model, String request) throws IOException {
        return new String(
                HotAnswers.of(
                        PREDICTIONS.predict(model, Rows.json(request).getBytes(UTF_8), RowOptions.of(RowFormat.JSON))),
                UTF_8);
    }

    /** Posts a catalog, and returns its name. */
    public static String catalog(ServedModel model, String candidates) {
        return PREDICTIONS.addCatalog(
                model, Rows.json("{'candidates':" + candidates + "}").getBytes(UTF_8), new Catalogs.Caller("", ""));
    }

    public static Predictor.Explanation explain(ServedModel model, String request) {
        return PREDICTIONS.explain(model, Rows.json(request).getBytes(UTF_8));
    }

    public static String auction(ServedModel model) throws IOException {
        String candidate = "{'id':%d,'features':{'ad':'a%d','price':%d,'once':'x%d'}}";
        return predict(
                model,
                IntStream.range(0, 40)
                        .mapToObj(i -> candidate.formatted(i, i % 7, 13 * i, 97 * i))
                        .collect(Collectors.joining(",", "{'features':{'site':'s1'},'candidates':[", "]}")));
    }

    /** A checksum of every slot and every number that scoring can read, whatever the tables' layout is. */
    public static String contents(ServedModel model) {
        try (ServingState state = model.acquire()) {
            return state.version() + " "
                    + StateDigest.of(out -> {
                        state.predictor().writeWeights(out);
                        for (FeatureTable table : state.predictor().tables()) {
                            for (int shard = 0; shard < FeatureTable.SHARDS; shard++) {
                                new TableExport(table).copyShard(shard, part -> {
                                    for (int at = 0; at < part.slots().length; at += 1 + table.width()) {
                                        out.putMember(part.slots(), at, 1 + table.width());
                                    }
                                });
                            }
                        }
                    });
        }
    }
}
