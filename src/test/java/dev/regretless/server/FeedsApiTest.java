package dev.regretless.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.regretless.input.Options;
import dev.regretless.predict.LearnerType;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Event times, the prior rate, and the routes and settings that steer the join, as a caller sees them. */
class FeedsApiTest extends SharedService {
    private static final String FORMS = "seconds or milliseconds since 1970, or ISO 8601";
    private static final String ROW = "{'x':1}";
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @Override
    String[] properties() {
        return new String[] {"regretless.auth.keys.update=u-secret", "regretless.auth.keys.admin=a-secret"};
    }

    @BeforeEach
    void actAsAdmin() {
        http = as("a-secret");
    }

    private Http as(String key) {
        return new Http(server.address()).with("Authorization", "Bearer " + key);
    }

    /** The second column is from GNU date. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            1741563015                            | 1741563015000
            1741563015123                         | 1741563015123
            1741563015.123                        | 1741563015123
            1741563015123.25                      | 1741563015123
            1.741563015E9                         | 1741563015000
            '1741563015'                          | 1741563015000
            ' 1741563015123 '                     | 1741563015123
            '1741563015.5'                        | 1741563015500
            '2025-03-09T23:30:15Z'                | 1741563015000
            '2025-03-09t23:30:15.123456789z'      | 1741563015123
            '2025-03-10T01:30:15+02:00'           | 1741563015000
            '2025-03-10T01:30:15+0200'            | 1741563015000
            '2025-03-10T01:30:15+02'              | 1741563015000
            '2025-03-10T05:00:15+0530'            | 1741563015000
            '2025-03-09T20:00:15.5-03:30'         | 1741563015500
            '2025-03-09T23:30:15'                 | 1741563015000
            '2025-03-09T23:30'                    | 1741563000000
            '2025-03-09 23:30:15.123'             | 1741563015123
            '2025-03-10 01:30:15+02'              | 1741563015000
            '2025-03-10 01:30:15 +0200'           | 1741563015000
            '2025-03-09 23:30:15.123 UTC'         | 1741563015123
            '2025-03-09'                          | 1741478400000
            """)
    void everyFormOfATimeEndsTheWindowAtTheSameMillisecond(String time, long millis) {
        long window = 100;
        create(Rows.json("{'clickWindow':'%dms'}", window));

        // The clicks go first, so that no pause between the two requests can cost a label.
        http.lines(
                        m + "/clicks",
                        List.of(
                                click("a", time),
                                click("b", time),
                                click("c", millis + window),
                                click("d", millis + window + 1)))
                .ok();
        http.lines(
                        m + "/impressions",
                        List.of(
                                impression("a", millis - window),
                                impression("b", millis - window - 1),
                                impression("c", time),
                                impression("d", time)))
                .ok();

        JsonNode model = awaitModel(it -> it.at("/join/pending").asLong() == 0);
        assertThat(figures(model, "/examples", "/clicks", "/join/joined", "/join/late"))
                .containsExactly(4L, 2L, 2L, 2L);
        http.post(m + "/update", "{'features':%s,'label':1,'time':%s}", ROW, time)
                .ok();
    }

    @Test
    void aTimeThatIsNoSingleValueOrHasItsDayInDoubtIsRefused() {
        create("{}");
        http.post(m + "/clicks", "{'id':'a','time':[1741563015]}").refused(400, "'time'", "single value");
        http.post(m + "/clicks", "{'id':'a','time':{'seconds':1741563015}}").refused(400, "'time'", "single value");
        http.post(m + "/clicks", "{'id':'a','time':'14/03/2025'}").refused(400, "'time'", "timeFormat");
        http.post(m + "/clicks?timeFormat=day-first", "{'id':'a','time':'09/03/2025'}")
                .ok();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'yesterday'",
                "''",
                "true",
                "-1",
                "'NaN'",
                "1e999",
                "'2025-02-30'",
                "'2025-03-09T25:00:00Z'",
                "'2025-03-09T23:30:15+25:00'",
                "'2025-03-09T23:30:15ZZ'",
                "'2025-03-09 23:30:15 CET'",
                "'1969-12-31'",
                "'2999-01-01'",
                "'+999999999-01-01'",
                "20250309233015"
            })
    void aBadTimeIsRefusedByRowAndChangesNothing(String time) {
        create("{}");
        String before = http.stateChecksum(m);
        Map<String, String> feeds =
                Map.of("/update", "'features':{},'label':1,", "/impressions", "'features':{},", "/clicks", "");

        feeds.forEach((feed, rest) -> {
            String good = Rows.json("{'id':'a',%s'time':1741563015}", rest);
            String bad = Rows.json("{'id':'b',%s'time':%s}", rest, time);
            for (Http.Reply reply : List.of(
                    http.lines(m + feed, List.of(good, bad)), http.post(m + feed, "{'events':[%s,%s]}", good, bad))) {
                reply.refused(400, " 2: ", "'time'", FORMS);
                assertThat(reply.json().path("row").asInt()).isEqualTo(2);
                assertThat(reply.json().path("field").asString()).isEqualTo("time");
            }
        });

        assertThat(http.version(m)).isZero();
        assertThat(http.stateChecksum(m)).isEqualTo(before);
    }

    @Test
    void aTimeThatAZoneCouldExplainIsTakenAndCountedAndALaterOneIsRefused() {
        create("{}");
        Instant now = Instant.now();

        http.lines(
                        m + "/impressions",
                        List.of(impression("a", now.plus(Duration.ofHours(16)).toEpochMilli())))
                .refused(400, "15 hours in the future", FORMS);
        http.lines(
                        m + "/impressions",
                        List.of(
                                impression("a", now.plus(Duration.ofHours(14)).toEpochMilli()),
                                impression("b", now.toEpochMilli()),
                                impression("c", "null")))
                .ok();

        assertThat(figures(http.get(m).ok(), "/join/pending", "/feeds/futureTimes"))
                .containsExactly(3L, 1L);
        assertThat(http.metric("future_times_total{model='" + m + "'}")).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(LearnerType.class)
    void thePriorRateIsServedUntilEvidenceReplacesIt(LearnerType type) {
        String settings =
                Rows.json("'learner':{'type':'%s'},'features':{'fields':{'x':'numeric'}}", Options.spelling(type));
        String twin = m + "-twin";
        create("{'priorRate':0.02," + settings + "}");
        http.put(twin, "{'priorRate':0.5,%s}", settings).ok();

        assertThat(served(m)).allSatisfy(p -> assertThat(p).isCloseTo(0.02, within(1e-12)));
        JsonNode explained = http.post(m + "/explain", "{'features':%s}", ROW).ok();
        assertThat(explained.path("bias").asDouble()).isCloseTo(Math.log(0.02 / 0.98), within(1e-9));

        Stream.of(m, twin).forEach(model -> learn(model, 10, 30));
        double unaided = served(twin).get(0);
        assertThat(served(m))
                .allSatisfy(p ->
                        assertThat(p).isStrictlyBetween(0.021, unaided - 0.001).isCloseTo(predict(ROW), within(1e-9)));

        Stream.of(m, twin).forEach(model -> learn(model, 10, 30));
        assertThat(served(m)).isEqualTo(served(twin));
        assertThat(http.checksum(m)).isEqualTo(http.checksum(twin));
    }

    @ParameterizedTest
    @CsvSource({"19, 500, 1, 0", "500, 19, 0, 1"})
    void aModelIsWarmFromTwentyClicksAndTwentyNonClicks(int clicks, int others, int moreClicks, int moreOthers) {
        create("{}");
        assertWarm(false);
        learn(m, clicks, others);
        assertWarm(false);
        learn(m, moreClicks, moreOthers);
        assertWarm(true);
    }

    @Test
    void thePriorRateCanBeSetChangedAndPutBackToItsDefault() {
        assertThat(create("{}").at("/settings/priorRate").asDouble()).isEqualTo(0.01);
        for (double rate : new double[] {0.1, 0.003}) {
            assertThat(patch("{'priorRate':" + rate + "}")
                            .ok()
                            .at("/settings/priorRate")
                            .asDouble())
                    .isEqualTo(rate);
            assertThat(predict(ROW)).isCloseTo(rate, within(1e-12));
        }
        for (String rate : List.of("0", "1", "4", "'low'")) {
            patch("{'priorRate':" + rate + "}").refused(400, "priorRate");
        }
        for (int repeat = 0; repeat < 2; repeat++) {
            assertThat(patch("{'priorRate':null}")
                            .ok()
                            .at("/settings/priorRate")
                            .asDouble())
                    .isEqualTo(0.01);
            assertThat(predict(ROW)).isCloseTo(0.01, within(1e-12));
        }
    }

    @Test
    void theLongestWaitFollowsTheWindowWhileItIsAtItsDefault() {
        assertThat(create("{}").at("/settings/maxClickWait").asString()).isEqualTo("1h");
        assertThat(waitAfter("{'clickWindow':'30m'}")).isEqualTo("3h");
        assertThat(waitAfter("{'maxClickWait':'5m'}")).isEqualTo("5m");
        assertThat(waitAfter("{'clickWindow':'20m'}")).isEqualTo("5m");
        assertThat(waitAfter("{'maxClickWait':null}")).isEqualTo("2h");
        assertThat(waitAfter("{'clickWindow':'30d'}")).isEqualTo("180d");
        assertThat(waitAfter("{'clickWindow':'1m','maxClickWait':'3h'}")).isEqualTo("3h");
        assertThat(waitAfter("{'clickWindow':'2m','maxClickWait':null}")).isEqualTo("12m");
        patch("{'maxClickWait':'181d'}").refused(400, "maxClickWait", "180d");
    }

    @Test
    void heldImpressionsAreLearnedOnceAnAdminAcceptsTheFall() {
        create("{'clickWindow':'200ms','maxClickWait':'1h'}");
        learn(m, 200, 800);
        http.lines(m + "/impressions", Rows.impressions(0, 1000)).ok();
        JsonNode stalled = awaitModel(it -> it.at("/feeds/held").asLong() == 1000);
        assertThat(stalled.path("status").asString()).isEqualTo("clicks-stopped");
        assertThat(stalled.at("/feeds/faults/0").asString()).isEqualTo("clicks-stopped");
        assertThat(http.metric("feed_fault{fault='clicks-stopped',model='" + m + "'}"))
                .isEqualTo(1);
        assertThat(http.metric("impressions_held{model='" + m + "'}")).isEqualTo(1000);

        new Http(server.address()).post(m + "/feeds/accept", "").refused(401);
        as("u-secret").post(m + "/feeds/accept", "").refused(403, "admin");
        assertThat(http.get(m).ok().path("status").asString()).isEqualTo("clicks-stopped");

        assertThat(http.post(m + "/feeds/accept", "").ok().path("status").asString())
                .isEqualTo("learning");
        JsonNode resumed = awaitModel(it -> it.at("/join/pending").asLong() == 0);
        assertThat(figures(resumed, "/examples", "/join/withheld", "/feeds/held"))
                .containsExactly(2000L, 0L, 0L);
    }

    @Test
    void aDownloadCarriesPendingImpressionsUnlessTheirRowsAreLeftOut() {
        create("{}");
        learn(m, 1, 9);
        // Over 4 MiB of rows, so that some of them wait in a temporary file.
        String tags = IntStream.range(0, 300).mapToObj(i -> "'t" + i + "'").collect(Collectors.joining(","));
        for (int batch = 0; batch < 8; batch++) {
            http.lines(
                            m + "/impressions",
                            IntStream.range(300 * batch, 300 * batch + 300)
                                    .mapToObj(i -> Rows.json(
                                            "{'id':'i%d','features':{'ad':'a%d','tags':[%s]}}", i, i % 7, tags))
                                    .toList())
                    .ok();
        }
        http.lines(
                        m + "/clicks",
                        IntStream.range(0, 240)
                                .mapToObj(i -> click("i" + 10 * i, "null"))
                                .toList())
                .ok();
        String path = m + "/snapshots/" + http.snapshot(m);
        byte[] whole = http.get(path).bytes();
        byte[] bare = http.get(path + "?rows=false").bytes();
        assertThat(whole.length - bare.length).isGreaterThan(5 << 20);
        assertThat(http.get(path + "?rows=true").bytes()).isEqualTo(whole);
        assertThat(http.get(path + "?rows=none").status()).isEqualTo(400);

        http.send("PUT", m + "-whole/state", "application/octet-stream", whole).ok();
        http.send("PUT", m + "-bare/state", "application/octet-stream", bare).ok();

        String[] counts = {"/examples", "/clicks", "/join/withheld"};
        assertThat(figures(endWindow(m), counts)).containsExactly(2410L, 241L, 0L);
        assertThat(figures(endWindow(m + "-whole"), counts)).containsExactly(2410L, 241L, 0L);
        assertThat(http.checksum(m + "-whole")).isEqualTo(http.checksum(m));
        assertThat(figures(endWindow(m + "-bare"), counts)).containsExactly(10L, 1L, 2400L);
    }

    private static String impression(String id, Object time) {
        return Rows.json("{'id':'%s','features':%s,'time':%s}", id, ROW, time);
    }

    private static String click(String id, Object time) {
        return Rows.json("{'id':'%s','time':%s}", id, time);
    }

    private static List<Long> figures(JsonNode model, String... pointers) {
        return Stream.of(pointers)
                .map(pointer -> model.requiredAt(pointer).asLong())
                .toList();
    }

    /** Sends examples of {@link #ROW}, with the clicks spread evenly among them. */
    private void learn(String model, int clicks, int others) {
        int all = clicks + others;
        http.lines(
                        model + "/update",
                        IntStream.range(0, all)
                                .mapToObj(i -> Rows.json("{'features':%s,'label':%b}", ROW, i * clicks % all < clicks))
                                .toList())
                .ok();
    }

    /** The probability of {@link #ROW} alone, in a file, in an auction, in an explanation and as a tensor. */
    private List<Double> served(String model) {
        String single = Rows.json("{'features':%s}", ROW);
        return Stream.of(
                        http.post(model + "/predict", single).ok().path("probability"),
                        http.lines(model + "/predict", List.of(single)).ok().at("/predictions/0/probability"),
                        http.post(model + "/predict", "{'features':%s,'candidates':[{'id':'a'}]}", ROW)
                                .ok()
                                .at("/predictions/0/probability"),
                        http.post(model + "/predict", "{'candidates':[{'id':'a','features':%s}],'top':1}", ROW)
                                .ok()
                                .at("/predictions/0/probability"),
                        http.post(model + "/explain", single).ok().path("probability"),
                        http.post(
                                        "/v2/models/" + model + "/infer",
                                        "{'inputs':[{'name':'x','shape':[1],'datatype':'FP64','data':[1]}]}")
                                .ok()
                                .at("/outputs/0/data/0"))
                .map(JsonNode::doubleValue)
                .toList();
    }

    private void assertWarm(boolean warm) {
        assertThat(List.of(
                        http.get(m),
                        http.post(m + "/predict", "{'features':%s}", ROW),
                        http.post(m + "/predict", "{'features':%s,'candidates':[{'id':'a'}]}", ROW),
                        http.lines(m + "/predict", List.of(Rows.json("{'features':%s}", ROW)))))
                .allSatisfy(reply ->
                        assertThat(reply.ok().required("warm").booleanValue()).isEqualTo(warm));
        assertThat(http.metric("warm{model='" + m + "'}")).isEqualTo(warm ? 1 : 0);
    }

    private Http.Reply patch(String json) {
        return http.send("PATCH", m, Rows.json(json));
    }

    private String waitAfter(String change) {
        return patch(change).ok().at("/settings/maxClickWait").asString();
    }

    /** Shortens the window until nothing is pending. */
    private JsonNode endWindow(String model) {
        http.send("PATCH", model, Rows.json("{'clickWindow':'100ms'}")).ok();
        return awaitModel(model, it -> it.at("/join/pending").asLong() == 0);
    }

    private JsonNode awaitModel(Predicate<JsonNode> condition) {
        return awaitModel(m, condition);
    }

    private JsonNode awaitModel(String model, Predicate<JsonNode> condition) {
        return await().atMost(PATIENCE).until(() -> http.get(model).ok(), condition);
    }
}
