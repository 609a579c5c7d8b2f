package dev.regretless.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.regretless.learn.math.Logistic;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Changing what a live model learns from, and replacing its learner. */
class SteeringApiTest extends SharedService {
    private static final String LINEAR = "'learner':{'interactions':false}";

    private final SplittableRandom random = new SplittableRandom(6);

    private Http.Reply patch(String json) {
        return http.send("PATCH", m, Rows.json(json));
    }

    private JsonNode challenger(String name) {
        return http.get(m + "/challengers/" + name).ok();
    }

    /** Each of 12 sites suits half of 12 ads. At a click rate of 10%, knowing which saves 5% of the log loss. */
    private void learnPairs(int count) {
        http.lines(
                        m + "/update",
                        Stream.generate(() -> {
                                    int site = random.nextInt(12);
                                    int ad = random.nextInt(12);
                                    boolean click = random.nextDouble() < ((site + ad) % 2 == 0 ? 0.1527 : 0.0473);
                                    return Rows.json(
                                            "{'features':{'site':'s%d','ad':'a%d'},'label':%b}", site, ad, click);
                                })
                                .limit(count)
                                .toList())
                .ok();
    }

    /** The log-odds rise with a price that is new in every row, so only a linear reading of it can learn them well. */
    private List<String> prices(int count) {
        return Stream.generate(() -> {
                    double price = 1100 + 900 * random.nextDouble();
                    return Rows.json(
                            "{'features':{'price':%.3f,'site':'s1'},'label':%b}",
                            price, random.nextDouble() < Logistic.sigmoid((price - 1700) / 150));
                })
                .limit(count)
                .toList();
    }

    @Test
    void aCopyWithACrossIsCalledBetterWithinTenThousandExamplesAndItsPromotionCanBeRolledBack() {
        create("{" + LINEAR + "}");
        learnPairs(20_000);
        http.put(m + "/challengers/copy", "{'start':'copy','crosses':[['site','ad']]}")
                .ok();
        http.put(m + "/challengers/same", "{'start':'copy'}").ok();
        http.put(m + "/challengers/other", "{'start':'copy','learner':{'type':'ftrl'}}")
                .refused(409, "leave 'learner' out");
        http.post(m + "/challengers/copy/promote", "{'require':'better'}").refused(409, "undecided");
        http.post(m + "/challengers/copy/promote", "{'requires':'better'}").refused(400, "'require'");
        learnPairs(10_000);

        assertThat(challenger("copy").path("verdict").asString()).isEqualTo("better");
        assertThat(challenger("same").at("/difference/mean").asDouble()).isZero();
        String before = http.checksum(m);
        http.post(m + "/challengers/copy/promote", "{'require':'better'}").ok();
        assertThat(predict("{'site':'s1','ad':'a1'}")).isGreaterThan(1.5 * predict("{'site':'s1','ad':'a2'}"));

        JsonNode taken = http.get(m + "/snapshots").ok().get(0);
        assertThat(Instant.parse(taken.path("keptUntil").asString()))
                .isEqualTo(Instant.parse(taken.path("createdAt").asString()).plus(Duration.ofHours(2)));
        http.post(m + "/rollback", "{'snapshot':'%s'}", taken.path("id").asString())
                .ok();
        assertThat(http.checksum(m)).isEqualTo(before);
        assertThat(http.get(m + "/history").ok().path("actions").findValuesAsString("action"))
                .containsExactly("add-challenger", "add-challenger", "promote", "rollback");
    }

    @Test
    void aCrossIsAddedAndAFieldIgnoredOnALiveModelWhichKeepsWhatItKnows() {
        create("{" + LINEAR + ",'features':{'fields':{'Ad':'category'}}}");
        learnPairs(3000);
        double before = predict("{'site':'s1'}");
        JsonNode crossed = patch("{'features':{'crosses':[['site','ad']]}}").ok();
        assertThat(crossed.at("/settings/features/fields/Ad").asString()).isEqualTo("category");
        assertThat(predict("{'site':'s1'}")).isEqualTo(before);
        learnPairs(15_000);
        assertThat(predict("{'site':'s1','ad':'a1'}")).isGreaterThan(1.5 * predict("{'site':'s1','ad':'a2'}"));

        patch("{'features':{'fields':{'ad':'ignore'}}}").ok();
        assertThat(predict("{'site':'s1','ad':'a1'}")).isEqualTo(predict("{'site':'s1'}"));
        assertThat(patch("{'features':{'fields':{'AD':null}}}")
                        .ok()
                        .at("/settings/features/fields")
                        .toString())
                .isEqualTo("{\"*\":\"auto\"}");
        patch("{'features':{'intercept':false}}").refused(400, "features.intercept");
        patch("{'features':{'fields':{'ad':'text'}}}").refused(400, "category");
    }

    @Test
    void aFieldThatIsIgnoredLeavesPendingImpressionsTooAndARetryIsStillARetry() {
        create("{'learner':{'type':'ftrl'},'clickWindow':'1s'}");
        Http keyed = http.with("Idempotency-Key", "k");
        String impression = "{'id':'i','features':{'site':'a','leak':'b'}}";
        keyed.post(m + "/impressions", impression).ok();
        patch("{'features':{'fields':{'leak':'ignore'}}}").ok();
        assertThat(keyed.post(m + "/impressions", impression)
                        .ok()
                        .path("duplicates")
                        .asInt())
                .isOne();

        await().until(() -> http.get(m).ok().path("examples").asInt() == 1);
        assertThat(http.get(m).ok().path("features").asInt()).isEqualTo(2);
    }

    @Test
    void aChallengerWithOtherKindsLearnsAsAModelWithThoseKindsWouldThroughAnUndo() {
        String kinds = "'fields':{'price':'scaled','site':'ignore'}";
        create("{'learner':{'type':'ftrl'}}");
        http.put(m + "/challengers/c", "{" + kinds + "}").ok();
        http.put(m + "2", "{'learner':{'type':'ftrl'},'features':{" + kinds + "}}")
                .ok();
        http.put(m + "3", "{'learner':{'type':'ftrl'}}").ok();
        List<String> rows = prices(4000);
        List<String> withBadRows = new ArrayList<>(rows);
        withBadRows.add(7, "{\"features\":");
        withBadRows.add(0, Rows.json("{'features':{'price':'none'},'label':0}"));

        assertThat(http.lines(m + "/update?skipInvalid=true", withBadRows)
                        .ok()
                        .path("accepted")
                        .asInt())
                .isEqualTo(4001);
        http.post(m + "/challengers/c/promote", "{'require':'better'}").refused(409, "refused 1 rows");
        assertThat(http.undo(m, 1, 2)).isOne();
        Stream.of("2", "3")
                .forEach(twin -> http.lines(m + twin + "/update", rows).ok());

        assertThat(http.checksum(m)).isEqualTo(http.checksum(m + "3"));
        http.post(m + "/challengers/c/promote", "{'require':'better'}").ok();
        assertThat(http.checksum(m)).isEqualTo(http.checksum(m + "2"));
        patch("{'features':{'fields':{'price':'numeric'}}}").refused(400, "wrong scale", "challenger");
    }

    @Test
    void aPendingNumberThatIsNoLongerScaledIsNotLearnedRaw() {
        create("{'learner':{'type':'ftrl'},'clickWindow':'1s','features':{'fields':{'price':'scaled'}}}");
        http.post(m + "/impressions", "{'id':'i','features':{'price':50000}}").ok();
        patch("{'features':{'fields':{'price':'category'}}}").ok();
        await().until(() -> http.get(m).ok().path("examples").asInt() == 1);
        assertThat(http.get(m).ok().path("features").asInt()).isOne();
    }

    @Test
    void aPromotionDoesNotTakeBackACrossThatWasAddedMeanwhile() {
        create("{}");
        http.put(m + "/challengers/c", "{'learner':{'type':'ftrl'}}").ok();
        patch("{'features':{'crosses':[['site','ad']]}}").ok();
        assertThat(http.post(m + "/challengers/c/promote", "").ok().at("/settings/features/crosses"))
                .hasSize(1);
    }

    @Test
    void anUploadOfOnlyTheLearnerKeepsTheFeedsAndPendingImpressions() {
        http.put(m + "-offline", "{'learner':{'type':'bayes'},'features':{'fields':{'price':'scaled'}}}")
                .ok();
        http.lines(m + "-offline/update", prices(500)).ok();
        byte[] state = http.get(m + "-offline/snapshots/" + http.snapshot(m + "-offline"))
                .bytes();
        Function<String, Http.Reply> upload =
                only -> http.send("PUT", m + "/state?only=" + only, "application/x-www-form-urlencoded", state);
        upload.apply("learner").refused(404);
        create("{'clickWindow':'1h','negativeSampleRate':0.5,'segments':['site'],'memory':'8MiB'}");
        http.lines(m + "/impressions", Rows.impressions(0, 40)).ok();
        http.lines(m + "/update", Rows.examples(100, 110)).ok();
        upload.apply("weights").refused(400, "learner");

        JsonNode view = upload.apply("learner").ok();
        assertThat(http.checksum(m)).isEqualTo(http.checksum(m + "-offline"));
        assertThat(Stream.of(
                                "/settings/learner/type",
                                "/settings/features/fields/price",
                                "/settings/clickWindow",
                                "/settings/negativeSampleRate",
                                "/settings/segments/0",
                                "/join/pending",
                                "/warm")
                        .map(path -> view.at(path).asString()))
                .containsExactly("bayes", "scaled", "1h", "0.5", "site", "40", "true");
        assertThat(http.lines(m + "/update", Rows.examples(100, 111))
                        .ok()
                        .path("accepted")
                        .asInt())
                .isOne();
    }

    @Test
    void aDryRunShowsHowPredictionsWouldMoveWhenTheBadDataIsTheNewest() {
        create("{}");
        http.put(m + "2", "{}").ok();
        Stream.of(m, m + "2")
                .forEach(name ->
                        http.lines(name + "/update", Rows.examples(0, 3000)).ok());
        List<String> bot = Rows.allClicked(3000, 5500);
        http.lines(m + "/update", bot).ok();

        JsonNode dry = http.post(m + "/undo", "{'afterVersion':3000,'throughVersion':5500,'dryRun':true}")
                .ok();
        ToDoubleFunction<String> mean =
                name -> http.lines(name + "/predict", bot.subList(500, 2500)).ok().findValues("probability").stream()
                        .mapToDouble(JsonNode::asDouble)
                        .average()
                        .orElseThrow();
        assertThat(dry.at("/predictions/with").asDouble()).isCloseTo(mean.applyAsDouble(m), within(1e-9));
        assertThat(dry.at("/predictions/without").asDouble()).isCloseTo(mean.applyAsDouble(m + "2"), within(1e-9));

        JsonNode open = http.post(
                        m + "/undo", "{'from':'2000-01-01T00:00:00Z','to':'2999-01-01T00:00:00Z','dryRun':true}")
                .ok();
        assertThat(List.of(
                        open.path("afterVersion").asInt(),
                        open.path("throughVersion").asInt()))
                .containsExactly(0, 5500);
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "category", "scaled"})
    void anObjectOfNumbersMeansWhatItDoesInVowpalWabbitText(String kind) {
        Stream.of(m, m + "2")
                .forEach(name -> http.put(name, "{'features':{'fields':{'words':'%s'}}}", kind)
                        .ok());
        http.send(
                        "POST",
                        m + "/update",
                        "text/x-vw",
                        "1 |words sale:0.4 größe:-2 :3\n0 |words sale:1.5 new:0".getBytes(UTF_8))
                .ok();
        http.post(
                        m + "2/update",
                        "[{'features':{'words':{'sale':0.4,'größe':-2,'':3,'no':null}},'label':1},"
                                + "{'features':{'words':[{'sale':1.5},{'new':0}]},'label':0}]")
                .ok();
        assertThat(http.checksum(m + "2")).isEqualTo(http.checksum(m));
    }

    @Test
    void aTableGetsTheWarningsOfReplayUnlessItDeclines() {
        create("{}");
        byte[] table = IntStream.range(0, 300)
                .mapToObj(i -> (i % 5 == 0 ? "1,paid," : "0,free,") + "r" + i)
                .collect(Collectors.joining("\n", "click,cost,row\n", ""))
                .getBytes(UTF_8);
        assertThat(http.send("POST", m + "/update?warnings=false", "text/csv", table)
                        .ok()
                        .has("warnings"))
                .isFalse();
        assertThat(http.send("POST", m + "/update", "text/csv", table)
                        .ok()
                        .path("warnings")
                        .toString())
                .contains("'cost' gives the label away", "ignore='row'");
    }
}
