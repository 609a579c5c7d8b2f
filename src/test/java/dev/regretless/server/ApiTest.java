package dev.regretless.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.support.Http;
import dev.regretless.support.Parallel;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ApiTest extends SharedService {
    @Test
    void aModelIsCreatedListedChangedAndDeleted() {
        http.post(m + "/update", "{'features':{},'label':1}").refused(404, m);
        assertThat(http.put(m, "{'learner':{'type':'ftrl'}}").status()).isEqualTo(201);
        assertThat(http.send("PATCH", m, Rows.json("{'regret':{'radius':2}}"))
                        .ok()
                        .at("/settings/regret")
                        .toString())
                .isEqualTo("{\"window\":10000,\"radius\":2.0}");
        assertThat(http.put(m, "{'learner':{'type':'ftrl','alpha':0.1}}").status())
                .isEqualTo(200);
        http.put(m, "{}").refused(409, "other settings");
        http.send("PATCH", m, Rows.json("{'learner':{}}")).refused(400, "cannot be changed");
        assertThat(http.get("/v1/models").ok().findValuesAsString("name")).contains(m);
        assertThat(http.get(m).ok().path("logLoss").isNull()).isTrue();
        assertThat(http.send("DELETE", m, "").status()).isEqualTo(204);
        http.get(m).refused(404, m);
        assertThat(http.get("/actuator/prometheus").text()).doesNotContain(m);
    }

    @Test
    void versionAndScoreFollowEachUpdate() {
        create("{'learner':{'type':'ftrl'}}");
        double before = predict("{}");
        for (int version = 1; version <= 1000; version++) {
            http.post(m + "/update", "{'features':{'a':'x'},'label':1}").ok();
            JsonNode answer =
                    http.post(m + "/predict", "{'features':{'a':'x'}}").ok();
            assertThat(answer.path("version").asInt()).isEqualTo(version);
            assertThat(answer.path("probability").asDouble()).isGreaterThan(before);
            before = answer.path("probability").asDouble();
        }
    }

    @Test
    void sixteenClientsThatSendEverythingTwiceAreLearnedOnce() throws Exception {
        create("{}");
        var accepted = new LongAdder();
        Parallel.run(
                16,
                640,
                task -> accepted.add(http.lines(m + "/update", Rows.examples(task / 2 * 50, task / 2 * 50 + 50))
                        .ok()
                        .path("accepted")
                        .asLong()));
        assertThat(accepted.sum())
                .isEqualTo(http.get(m).ok().path("examples").asLong())
                .isEqualTo(16_000);
    }

    @Test
    void anIdempotencyKeyCoversABatchInAnyFormat() {
        create("{}");
        Function<String, Http.Reply> send =
                rows -> http.with("Idempotency-Key", "k").send("POST", m + "/update", "text/csv", rows.getBytes(UTF_8));
        assertThat(send.apply("click,a\n1,x\n0,y").ok().path("accepted").asInt())
                .isEqualTo(2);
        assertThat(send.apply("click,a\n1,x\n0,y").text())
                .isEqualTo(Rows.json("{'accepted':0,'duplicates':2,'version':2}"));
        send.apply("click,a\n1,z").refused(409, "Idempotency-Key");
    }

    @Test
    void everyFormatAndSpellingOfLabelsGivesOneModel() throws IOException {
        var bodies = new LinkedHashMap<String, byte[]>();
        bodies.put(
                "application/json; charset=utf-8",
                Rows.json("\uFEFF{'events':[{'features':{'a':'x'},'label':1},{'features':{'a':'y'},'label':0}]}")
                        .getBytes(UTF_8));
        bodies.put(
                "application/x-ndjson",
                Rows.json("{'features':{'a':'x'},'label':true}\n{'features':{'a':'y'},'label':false}")
                        .getBytes(UTF_8));
        bodies.put("text/csv", Rows.gzip("a;Click\r\nx;yes\r\ny;no".getBytes(UTF_8)));
        bodies.put("text/x-vw", "1 |a x\n-1 |a y\n|a z".getBytes(UTF_8));
        bodies.put("application/octet-stream", "click\ta\n1\tx\n-1\ty".getBytes(UTF_8));
        assertThat(bodies.entrySet().stream()
                        .map(body -> {
                            name();
                            create("{}");
                            assertThat(http.send("POST", m + "/update", body.getKey(), body.getValue())
                                            .ok()
                                            .path("accepted")
                                            .asInt())
                                    .isEqualTo(2);
                            return http.stateChecksum(m);
                        })
                        .distinct())
                .hasSize(1);
    }

    @Test
    void oneRowByJsonCsvAndTheInferenceProtocolHasOneProbability() {
        create("{}");
        http.lines(m + "/update", Rows.examples(0, 2000)).ok();
        double expected = predict("{'site':'s7','price':42}");
        assertThat(expected).isNotEqualTo(predict("{'site':'s7'}"));
        assertThat(http.send("POST", m + "/predict", "text/csv", "price,site\n42.0,s7".getBytes(UTF_8))
                        .ok()
                        .at("/predictions/0/probability")
                        .asDouble())
                .isEqualTo(expected);
        JsonNode inferred = http.post(
                        "/v2/models/" + m + "/infer",
                        "{'id':'r1','inputs':[{'name':'site','shape':[2,1],'datatype':'BYTES','data':[['s1'],['s7']]},"
                                + "{'name':'price','shape':[2],'datatype':'INT64','data':[1,42]}]}")
                .ok();
        assertThat(inferred.at("/outputs/0/data/1").asDouble()).isEqualTo(expected);
        assertThat(inferred.path("id").asString()).isEqualTo("r1");
        Http.Reply refused =
                http.post("/v2/models/" + m + "/infer", "{'inputs':[{'name':'site','shape':[3],'data':['a']}]}");
        assertThat(refused.status()).isEqualTo(400);
        assertThat(refused.json().path("error").asString()).contains("shape");
    }

    @Test
    void anAuctionKeepsItsOrderUnlessATopIsAskedFor() {
        create("{}");
        http.lines(m + "/update", Rows.examples(0, 5000)).ok();
        String auction = "{'features':{'site':'s3'},'candidates':[{'id':'poor','features':{'ad':'a1'}},{'id':'good',"
                + "'features':{'ad':'a3'}},{'id':7,'features':{'ad':'new'}}]%s}";
        JsonNode plain = http.post(m + "/predict", auction, "").ok().path("predictions");
        assertThat(plain.findValuesAsString("id")).containsExactly("poor", "good", "7");
        assertThat(http.post(m + "/predict", auction, ",'top':2").ok().findValuesAsString("id"))
                .containsExactly("good", "7");
        var wins = new TreeMap<String, Integer>();
        // The new ad wins about one auction in several hundred.
        for (int round = 0; round < 200 || (wins.size() < 2 && round < 50_000); round++) {
            JsonNode first =
                    http.post(m + "/predict", auction, ",'explore':true").ok().at("/predictions/0");
            wins.merge(first.path("id").asString(), 1, Integer::sum);
            assertThat(first.path("probability").asDouble())
                    .isCloseTo(
                            plain.path(first.path("id").isNumber() ? 2 : 1)
                                    .path("probability")
                                    .asDouble(),
                            within(1e-12));
        }
        assertThat(wins).containsOnlyKeys("good", "7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'features':{'n':1e20},'label':1          | n
            'features':{'n':1e39},'label':1          | n
            'features':{'n':'inf'},'label':1         | n
            'features':{},'label':1,'weight':-1      | weight
            'features':{},'label':1,'weight':0       | weight
            'features':{},'label':1,'weight':1000001 | weight
            'features':{},'label':2                  | label
            'features':{'x':[[1]]},'label':1         | x
            'features':{},'lable':1                  | lable
            """)
    void aBadRowIsNamedAndChangesNothing(String row, String field) {
        create("{'features':{'fields':{'n':'numeric'}}}");
        String before = http.stateChecksum(m);
        String batch = "{'events':[{'features':{},'label':1},{" + row + "},{'features':{},'label':0}]}";
        Http.Reply reply = http.post(m + "/update", batch);
        reply.refused(400, "event 2", field);
        assertThat(reply.json().path("row").asInt() + reply.json().path("field").asString())
                .isEqualTo("2" + field);
        assertThat(http.stateChecksum(m)).isEqualTo(before);
        assertThat(http.post(m + "/update?skipInvalid=true", batch).text()).contains("\"accepted\":2", "\"skipped\":1");
    }

    @Test
    void otherMistakesGetProblemDocumentsToo() {
        create("{'learner':{'type':'ftrl'}}");
        http.post(m + "/predict", "{'features':").refused(400, "bad JSON");
        http.post(m + "/predict", "{'candidates':[],'explore':true}").refused(400, "explore");
        http.post(m + "/update?skipinvalid=true", "[]").refused(400, "the nearest is 'skipInvalid'");
        http.send("POST", m + "/update", "application/xml", new byte[1]).refused(415, "text/csv");
        http.post(m + "/update", "click,a\n1,x\n").refused(400, "Content-Type");
        for (String route : List.of("/update", "/predict")) {
            http.send("POST", m + route, "text/csv", "click,a1,x0,y".getBytes(UTF_8))
                    .refused(400, "--data-binary");
        }
        for (String route : List.of("/update", "/impressions", "/clicks", "/predict", "/explain", "/undo")) {
            http.send("POST", m + route, "application/json", new byte[] {0, 0, 1, 0, 0, 0})
                    .refused(400, "bad JSON");
        }
        http.get(m + "/predict").refused(405, "POST");
        http.post(m, "{}").refused(405);
        http.get(m + "/nothing").refused(404, "no such route");
        http.put("Capital", "{}").refused(400, "a-z");
        http.put("big", "{'memory':'200GiB'}").refused(400, "does not fit the heap");
        http.post(m + "/impressions", "{'features':{}}").refused(400, "'id'");
        http.post(m + "/rollback", "{'snapshot':'../../catalog/1'}").refused(404, "no snapshot");
        http.post(m + "/undo", "{'afterVersion':3}").refused(400, "throughVersion");
        http.post(m + "/undo", "{'afterVersion':0,'throughVersion':5}").refused(400, "past the model's version");
        http.post(m + "/undo", "{'from':'noon','to':'one'}").refused(400, "zone");
        http.post(m + "/challengers/c/promote", "").refused(404, "no challenger");
        http.send("PUT", m + "/state", "not a snapshot").refused(400, "not a Regretless snapshot");
        assertThat(http.get(m).ok().path("version").asLong()).isZero();
    }

    @Test
    void aProblemDocumentHasItsMembersInOrder() {
        create("{}");
        assertThat(http.post(m + "/update", "[{'features':{},'label':2}]").text())
                .startsWith(Rows.json("{'type':'about:blank','title':'Bad Request','status':400,'detail':"))
                .endsWith(Rows.json("'instance':'/v1/models/%s/update','row':1,'field':'label'}", m));
        assertThat(http.post(m, "{}").json().propertyNames())
                .containsExactly("type", "title", "status", "detail", "instance");
    }

    @Test
    void aBodyMarkedAsAFormIsReadAsJsonBesideItsQuery() {
        create("{}");
        byte[] rows = Rows.json("[{'features':{'a b':'x','c':'y'},'label':1},{'label':2}]")
                .getBytes(UTF_8);
        String query = "/update?skipInvalid&ignore=a+b&ignore=%63";
        assertThat(http.send("POST", m + query, "Application/X-WWW-Form-Urlencoded; charset", rows)
                        .text())
                .contains("\"accepted\":1", "\"skipped\":1");
        assertThat(predict("{'a b':'x','c':'y'}")).isEqualTo(predict("{'a b':'unseen','c':'unseen'}"));
        http.post(m + "/update?=skipInvalid", "[]").refused(400, "field ''");
    }

    @Test
    void twentySnapshotCallsAtOnceLeaveOneThatMovesToAnotherModel() throws Exception {
        create("{'learner':{'type':'ons'}}");
        http.lines(m + "/update", Rows.examples(0, 500)).ok();
        Parallel.run(
                20,
                20,
                call -> assertThat(http.post(m + "/snapshots", "")
                                .ok()
                                .path("version")
                                .asInt())
                        .isEqualTo(500));
        byte[] snapshot = http.get(m + "/snapshots/"
                        + http.get(m + "/snapshots").ok().at("/0/id").asString())
                .bytes();
        assertThat(http.send("PUT", m + "-copy/state", "application/octet-stream", Rows.gzip(snapshot))
                        .status())
                .isEqualTo(201);
        assertThat(http.stateChecksum(m + "-copy")).isEqualTo(http.stateChecksum(m));
        http.lines(m + "/update", Rows.examples(500, 600)).ok();
        http.send("PUT", m + "/state", "application/octet-stream", Arrays.copyOf(snapshot, 9000))
                .refused(400, "cut short");
        http.send("PUT", m + "/state", "application/octet-stream", Arrays.copyOf(Rows.gzip(snapshot), 900))
                .refused(400, "gzipped", "cut short");
        assertThat(http.send("PUT", m + "/state", "application/octet-stream", snapshot)
                        .ok()
                        .path("version")
                        .asInt())
                .isEqualTo(601);
        assertThat(http.checksum(m)).isEqualTo(http.checksum(m + "-copy"));
        assertThat(http.metric("examples_total{model='" + m + "'}")).isEqualTo(600);
    }

    @Test
    void theMetricsAgreeWithTheSummary() {
        create("{'learner':{'type':'ons','step':'theory'}}");
        http.lines(m + "/update", Rows.examples(0, 1000)).ok();
        predict("{}");
        http.post(m + "/predict", "[").refused(400);
        JsonNode regret = http.get(m + "/regret").ok();
        JsonNode summary = http.get(m).ok();
        ToDoubleFunction<String> metric = series -> http.metric(series.replace("$", "model='" + m + "'"));
        assertThat(metric.applyAsDouble("log_loss_total{$}") / metric.applyAsDouble("examples_total{$}"))
                .isEqualTo(summary.path("logLoss").asDouble());
        assertThat(metric.applyAsDouble("predicted_clicks_total{$}") / metric.applyAsDouble("clicks_total{$}"))
                .isCloseTo(summary.path("calibration").asDouble(), within(1e-12));
        for (String part :
                List.of("constant", "window_lower", "window_upper", "lifetime_lower", "lifetime_upper", "bound")) {
            assertThat(metric.applyAsDouble("regret{comparator='" + part + "',$}"))
                    .isEqualTo(regret.at("/" + part.replace('_', '/')).asDouble());
        }
        assertThat(Stream.of(
                                "predictions_total{$}",
                                "rejected_total{$,reason='invalid'}",
                                "request_seconds_count{$,operation='update'}")
                        .mapToDouble(metric))
                .containsOnly(1.0);
        assertBucketsHoldTwoPredictions();
    }

    /** The times are unknown, but the buckets must count both requests, and place them where their sum allows. */
    private void assertBucketsHoldTwoPredictions() {
        String labels = Rows.json("{model='%s',operation='predict'", m);
        Matcher bucket = Pattern.compile("request_seconds_bucket" + Pattern.quote(labels) + ",le=\"(.+)\"} (.+)")
                .matcher(http.get("/actuator/prometheus").text());
        var edges = new ArrayList<>(List.of(0.0));
        double counted = 0;
        double leastSum = 0;
        double mostSum = 0;
        while (bucket.find()) {
            double edge = Double.parseDouble(bucket.group(1).replace("Inf", "Infinity"));
            double added = Double.parseDouble(bucket.group(2)) - counted;
            assertThat(added).isNotNegative();
            leastSum += added * edges.get(edges.size() - 1);
            mostSum += added == 0 ? 0 : added * edge;
            counted += added;
            edges.add(edge);
        }
        assertThat(edges).startsWith(0.0, 5e-5).isSorted();
        assertThat(counted).isEqualTo(2);
        assertThat(http.metric("request_seconds_sum" + labels + "}")).isBetween(leastSum, mostSum);
    }

    @Test
    void aBetterChallengerIsNamedAndPromotedWithNoRequestDropped() throws Exception {
        create("{'learner':{'type':'ftrl','alpha':0.001}}");
        assertThat(http.put(m + "/challengers/c", "{'learner':{'type':'auto'}}").status())
                .isEqualTo(201);
        http.put(m + "/challengers/c", "{'learner':{'type':'ons'}}").refused(409);
        http.lines(m + "/update", Rows.examples(0, 5000)).ok();
        assertThat(http.get(m + "/challengers/c").ok().path("verdict").asString())
                .isEqualTo("better");
        assertThat(http.metric("challenger_difference{challenger='c',estimate='upper',model='" + m + "'}"))
                .isNegative();
        Parallel.run(4, 200, i -> {
            assertThat(i != 100 || http.post(m + "/challengers/c/promote", "").status() == 200)
                    .isTrue();
            http.lines(m + "/update", Rows.examples(5000 + i, 5001 + i)).ok();
            predict("{}");
        });
        assertThat(http.get(m).ok().at("/settings/learner/type").asString()).isEqualTo("auto");
        assertThat(http.get(m).ok().path("examples").asInt()).isEqualTo(5200);
    }

    @Test
    void withNoKeysOnlyLoopbackAndItsOwnPagesAreAnswered() throws IOException {
        assertThat(server.address().getHost()).isEqualTo("127.0.0.1");
        assertThat(http.raw("GET /v1/models HTTP/1.1\nHost: rebound.example\n\n"))
                .contains("403");
        assertThat(http.raw("GET /v1/models HTTP/1.1\nHost: [::1]:80\n\n")).contains("200");
        http.with("Origin", "http://other.example").put(m, "{}").refused(403, "Origin");
        http.with("Origin", server.address().toString()).put(m, "{}").ok();
    }
}
