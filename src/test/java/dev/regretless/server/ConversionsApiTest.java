package dev.regretless.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import dev.regretless.client.Candidate;
import dev.regretless.client.Model;
import dev.regretless.client.Prediction;
import dev.regretless.client.RegretlessClient;
import dev.regretless.feature.Hashes;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A parent and its child over HTTP, on a follower and in the Java client. */
class ConversionsApiTest extends SharedService {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int ROWS = 4000;
    private static final String CANDIDATES = "'candidates':[{'id':'cheap','bid':1,'features':{'ad':'a0'}},"
            + "{'id':'dear','bid':1,'features':{'ad':'a1'}}]";

    private String child;

    @BeforeEach
    void createFamily() {
        child = m + "-sales";
        create("{'clickWindow':'100ms','memory':'4MiB','segments':['ad']}");
        http.put(child, "{'parent':'%s','clickWindow':'300ms','memory':'4MiB'}", m)
                .ok();
    }

    @AfterEach
    void deleteFamily() {
        http.send("DELETE", child, "").ok();
        http.send("DELETE", m, "").ok();
    }

    /** Half of each ad's impressions are clicked. Of a0's clicks 40% sell for 10, and of a1's 20% sell for 100. */
    private JsonNode report(int from) {
        IntPredicate clicked = row -> row / 2 % 2 == 0;
        IntPredicate sold = row -> clicked.test(row) && Math.floorMod(Hashes.pair(row, 1), 5) < 2 - row % 2;
        send(child + "/conversions", from, sold, row -> ",'value':" + (row % 2 == 0 ? 10 : 100));
        send(m + "/clicks", from, clicked, row -> "");
        send(m + "/impressions", from, row -> true, row -> ",'features':{'site':'s','ad':'a" + row % 2 + "'}");
        return await().atMost(PATIENCE)
                .until(() -> http.get(child).ok(), it -> it.path("examples").asInt() == (from + ROWS) / 2);
    }

    private void send(String route, int from, IntPredicate chosen, IntFunction<String> rest) {
        http.lines(
                        route,
                        IntStream.range(from, from + ROWS)
                                .filter(chosen)
                                .boxed()
                                .sorted(Comparator.comparingLong(row -> Hashes.pair(row, 2)))
                                .map(row -> Rows.json("{'id':'e%d','time':1700000000%s}", row, rest.apply(row)))
                                .toList())
                .ok();
    }

    private String auction(String terms) {
        return "{'features':{'site':'s'},'top':2,'with':['" + child + "']," + terms + "}";
    }

    @Test
    void oneCallPricesAnAuctionByClicksConversionsOrTheirValue() {
        report(0);
        JsonNode perValue = http.post(m + "/predict", auction(CANDIDATES + ",'per':'%s','perValue':true"), child)
                .ok();
        JsonNode best = perValue.at("/predictions/0");
        JsonNode sale = best.at("/outcomes/" + child);

        assertThat(best.path("id").asString()).isEqualTo("dear");
        assertThat(perValue.path("warm").asBoolean()).isTrue();
        assertThat(sale.path("probability").asDouble()).isCloseTo(0.2, withinPercentage(20));
        assertThat(sale.path("meanValue").asDouble()).isCloseTo(100, withinPercentage(10));
        assertThat(best.path("value").asDouble())
                .isCloseTo(
                        best.path("probability").asDouble()
                                * sale.path("probability").asDouble()
                                * sale.path("meanValue").asDouble(),
                        withinPercentage(1e-9));
        assertThat(http.post(m + "/predict", auction(CANDIDATES + ",'per':'%s'"), child)
                        .ok()
                        .at("/predictions/0/id")
                        .asString())
                .isEqualTo("cheap");

        String row = "{'features':{'site':'s','ad':'a1'}";
        JsonNode single =
                http.post(m + "/predict", row + ",'with':['%s']}", child).ok().at("/outcomes/" + child);
        assertThat(single.path("probability"))
                .isEqualTo(http.post(child + "/predict", row + "}").ok().path("probability"));
        assertThat(single.path("meanValue").asDouble())
                .isCloseTo(sale.path("meanValue").asDouble(), withinPercentage(1e-9));
        assertThat(http.get(child + "/segments")
                        .ok()
                        .at("/0/values")
                        .valueStream()
                        .map(it -> it.path("value").asString()))
                .containsExactlyInAnyOrder("a0", "a1");
    }

    @Test
    void catalogsAFollowerAndTheClientAllGiveTheServicesPrices(@TempDir Path copies) throws IOException {
        report(0);
        String terms = ",'per':'" + child + "','perValue':true";
        String expected = http.post(m + "/predict", auction(CANDIDATES + terms)).text();
        String catalog = http.post(m + "/catalogs", "{" + CANDIDATES + "}")
                .ok()
                .path("catalog")
                .asString();
        for (int use = 0; use < 4; use++) {
            assertThat(http.post(m + "/predict", auction("'catalog':'" + catalog + "'" + terms))
                            .text())
                    .isEqualTo(expected);
        }
        try (Server follower = Services.start(copies, "regretless.follow=" + server.address())) {
            await().atMost(PATIENCE)
                    .until(() -> new Http(follower.address())
                            .post(m + "/predict", auction(CANDIDATES + terms))
                            .text()
                            .equals(expected));
        }
        try (var client =
                RegretlessClient.builder(server.address()).timeout(PATIENCE).build()) {
            Model local = client.follow(m).perValue(client.follow(child));
            Model remote = client.model(m).perValue(client.model(child));
            List<Candidate> ads = List.of(
                    Candidate.of("cheap", Map.of("ad", "a0")).withBid(1),
                    Candidate.of("dear", Map.of("ad", "a1")).withBid(1));
            List<Prediction> overHttp = remote.rank(Map.of("site", "s"), ads);

            assertThat(local.status().local()).isTrue();
            assertThat(expected).contains("\"value\":" + overHttp.get(0).value());
            for (int use = 0; use < 4; use++) {
                assertThat(local.rank(Map.of("site", "s"), ads)).isEqualTo(overHttp);
            }
            assertThat(local.predict(Map.of("ad", "a1"))).isEqualTo(remote.predict(Map.of("ad", "a1")));
            assertThat(local.explore(Map.of("site", "s"), ads, 2)).containsExactlyInAnyOrderElementsOf(overHttp);

            client.model(child).conversion("e1", Instant.now(), 5);
            client.model(child).conversion("e1", Instant.now(), 5);
            assertThat(client.flush(PATIENCE)).isTrue();
            assertThat(http.get(child).ok().at("/join/repeatedClicks").asInt()).isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{'features':{'fields':{'ad':'ignore'}}}"})
    void anAuctionGivesWhatEachRowWouldGetAlone(String patch) {
        report(0);
        http.send("PATCH", child, Rows.json(patch)).ok();
        JsonNode alone = http.post(m + "/predict", "{'features':{'site':'s','ad':['a1','a1']},'with':['%s']}", child)
                .ok()
                .at("/outcomes/" + child);

        assertThat(alone.path("probability"))
                .isEqualTo(http.post(child + "/predict", "{'features':{'site':'s','ad':['a1','a1']}}")
                        .ok()
                        .path("probability"));
        for (String parts : List.of(
                "{'site':'s'},'candidates':[{'id':1,'features':{'ad':['a1','a1']}}]",
                "{'site':'s','ad':'a1'},'candidates':[{'id':1,'features':{'ad':'a1'}}]")) {
            JsonNode inAuction = http.post(m + "/predict", "{'features':%s,'with':['%s']}", parts, child)
                    .ok()
                    .at("/predictions/0/outcomes/" + child);
            for (String figure : List.of("probability", "meanValue")) {
                assertThat(inAuction.path(figure).asDouble())
                        .isCloseTo(alone.path(figure).asDouble(), withinPercentage(1e-6));
            }
        }
    }

    @Test
    void aValueThatIsNotKnownYetIsWorthNothing() {
        JsonNode answer = http.post(m + "/predict", auction(CANDIDATES + ",'per':'%s','perValue':true"), child)
                .ok();

        assertThat(answer.at("/predictions/0/value").asDouble()).isZero();
        assertThat(answer.at("/predictions/0/outcomes/" + child + "/meanValue").isNull())
                .isTrue();
    }

    @Test
    void aConversionForAnImpressionWithNoClickIsAnOrphan() {
        report(0);
        assertThat(http.post(child + "/conversions", "{'id':'e2'}")
                        .ok()
                        .path("accepted")
                        .asInt())
                .isOne();

        await().atMost(PATIENCE)
                .until(() -> http.get(child).ok().at("/join/orphans").asInt() > 0);
        assertThat(http.get(child).ok().path("examples").asInt()).isEqualTo(ROWS / 2);
    }

    @Test
    void anUndoOrARollbackInEitherLosesAndDoublesNoRow() {
        String empty = http.snapshot(m);
        long childVersion = report(0).path("version").asLong();
        http.undo(m, 0, http.version(m));
        report(ROWS);
        http.post(m + "/rollback", "{'snapshot':'%s'}", empty).ok();
        JsonNode third = report(2 * ROWS);
        assertThat(third.at("/join/repeats").asInt()
                        + third.at("/join/missedFromParent").asInt())
                .isZero();

        http.undo(child, childVersion, third.path("version").asLong());
        assertThat(http.get(child).ok().path("examples").asInt()).isEqualTo(ROWS / 2);
        send(m + "/clicks", 3 * ROWS, row -> true, row -> "");
        send(m + "/impressions", 3 * ROWS, row -> true, row -> ",'features':{}");
        await().atMost(PATIENCE)
                .until(() -> http.version(child) > third.path("version").asLong() + ROWS);
        assertThat(http.get(child).ok().at("/join/repeats").asInt()).isZero();
    }

    @Test
    void whatDoesNotFitTheFamilyIsRefusedByName() {
        http.send("DELETE", m, "").refused(409, child);
        http.put("orphan", "{'parent':'nobody'}").refused(409, "nobody");
        http.put("grandchild", "{'parent':'%s'}", child).refused(400, "parent");
        http.put("other", "{'parent':'%s','features':{'fields':{'ad':'numeric'}}}", m)
                .refused(400, "as the parent does");
        http.send("PATCH", child, Rows.json("{'features':{'fields':{'ad':'list'}}}"))
                .refused(400, "as the parent does");
        http.send("PATCH", child, Rows.json("{'parent':'x'}")).refused(400, "cannot be changed");
        http.post(child + "/impressions", "{'id':1,'features':{}}").refused(409, m);
        http.post(child + "/predict", "{'features':{},'with':['%s']}", m).refused(400, "with", "parent");
        http.post(m + "/predict", "{'features':{},'with':['nobody']}").refused(400, "with", "nobody");
        http.post(m + "/predict", auction(CANDIDATES + ",'per':'x'")).refused(400, "per");
        http.post(m + "/predict", auction(CANDIDATES + ",'perValue':true")).refused(400, "perValue");
        http.post(child + "/update", "{'features':{},'label':0,'value':1}").refused(400, "value", "label 1");
        http.put(child + "/challengers/c", "{'fields':{'ad':'list'}}").ok();
        http.post(child + "/challengers/c/promote?force=true", "").refused(400, "as the parent does");
        http.send("PATCH", m, Rows.json("{'segments':[]}")).ok();
        assertThat(http.put(child, "{'parent':'%s','clickWindow':'300ms','memory':'4MiB'}", m)
                        .status())
                .isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "'NaN'", "'ten'", "1e16", "[1]", "true"})
    void aValueThatIsNegativeOrNoNumberIsRefused(String value) {
        http.post(child + "/conversions", "{'id':'e','value':%s}", value).refused(400, "value");
    }
}
