package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Feed;
import dev.regretless.follow.ModelCopy;
import dev.regretless.follow.ServedModel;
import dev.regretless.model.EventRange;
import dev.regretless.predict.Predictor;
import dev.regretless.support.Fatigue;
import dev.regretless.support.Following;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Recency gives the same prices through every interface, and survives what an operator does. */
class RecencyServedTest {
    private static final int ROWS = 10_000;

    @TempDir
    Path data;

    private final Fatigue market = new Fatigue(1);
    private final List<Fatigue.Showing> shown = market.next(ROWS);

    /** A pair whose label is old enough to be read. */
    private final Fatigue.Showing seen = shown.get(ROWS - 400);

    private LiveModel trained(Engine engine, String name) throws IOException {
        engine.create(name, Map.of());
        LiveModel model = engine.model(name);
        Following.write(
                model,
                Feed.EXAMPLES,
                shown.stream().map(Fatigue.Showing::example).toList());
        return model;
    }

    private static JsonNode predict(ServedModel model, String request, Object... values) throws IOException {
        return new JsonMapper().readTree(Following.predict(model, Rows.json(request, values)));
    }

    private double single(ServedModel model, String more) throws IOException {
        return predict(model, "{%s'features':{'user':'u%d','ad':'a%d'}}", more, seen.user(), seen.ad())
                .path("probability")
                .asDouble();
    }

    @Test
    void anAuctionAFollowerAndAnExplanationAgreeWithASingleRowAtAnyTime() throws IOException {
        try (Engine engine = Engines.start(data, new Engines.TestClock(), Engines.KEEP_ALL)) {
            LiveModel model = trained(engine, "m");
            var copy = new ModelCopy("m");
            Following.sync(copy, model);
            Following.write(model, Feed.EXAMPLES, market.examples(50));
            Following.sync(copy, model);
            String before = "'time':" + Fatigue.START + ",";

            assertThat(single(model, "")).isLessThan(0.6 * single(model, before));
            for (String time : List.of("", before)) {
                JsonNode auction = predict(
                        copy,
                        "{%s'features':{'user':'u%d'},'candidates':[{'id':1,'features':{'ad':'a%d'}}]}",
                        time,
                        seen.user(),
                        seen.ad());
                assertThat(single(copy, time)).isEqualTo(single(model, time));
                assertThat(auction.at("/predictions/0/probability").asDouble())
                        .isCloseTo(single(model, time), within(1e-12));
            }
            Predictor.Explanation why = Following.explain(model, "{'features':" + seen.features() + "}");
            assertThat(why.contributions().get(0).field()).isEqualTo("(recency)");
            assertThat(why.contributions().get(0).share()).isNegative();
        }
    }

    @Test
    void anUndoEqualsATwinAndAPromotedChallengerHasItToo() throws IOException {
        try (Engine engine = Engines.start(data, new Engines.TestClock(), Engines.KEEP_ALL)) {
            LiveModel model = trained(engine, "m");
            LiveModel twin = trained(engine, "twin");
            Following.write(model, Feed.EXAMPLES, market.examples(500));
            List<String> later = market.examples(500);
            Following.write(model, Feed.EXAMPLES, later);
            Following.write(twin, Feed.EXAMPLES, later);

            model.restorer().undo(new EventRange(false, ROWS, ROWS + 500), false);
            assertThat(model.checksums().checksum()).isEqualTo(twin.checksums().checksum());

            model.steering().addChallenger("copy", Map.of("start", "copy"), features -> {});
            List<String> impressions = market.examples(100).stream()
                    .map(row -> row.replaceFirst(",\"label\":\\w+", ""))
                    .toList();
            Following.write(model, Feed.IMPRESSIONS, impressions);
            Following.write(twin, Feed.IMPRESSIONS, impressions);
            model.steering().promote("copy", null, features -> {});
            assertThat(model.checksums().checksum()).isEqualTo(twin.checksums().checksum());
        }
    }
}
