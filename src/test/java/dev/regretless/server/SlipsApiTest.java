package dev.regretless.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.client.RegretlessClient;
import dev.regretless.support.Cli;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What an operator might do by mistake, with default settings. */
class SlipsApiTest extends SharedService {
    private static final String ROW = "{'site':'s7','ad':'a0'}";
    private static final String TEXT_AS_NUMBER = "{'features':{'fields':{'site':'numeric'}}}";

    @TempDir
    Path folder;

    private byte[] replayed(String settings) throws IOException {
        Path log = Files.write(folder.resolve("log.jsonl"), Rows.examples(0, 2000));
        Path saved = folder.resolve("model.bin");
        Cli.run("replay", log, "--json", "--settings", Rows.json(settings), "--save", saved)
                .json();
        return Files.readAllBytes(saved);
    }

    private Http.Reply upload(String query, byte[] snapshot) {
        return http.send("PUT", m + "/state" + query, "application/octet-stream", snapshot);
    }

    private Http.Reply patch(String query, String json) {
        return http.send("PATCH", m + query, Rows.json(json));
    }

    private JsonNode rollBack(JsonNode answer) {
        return http.post(
                        m + "/rollback",
                        "{'snapshot':'%s'}",
                        answer.required("snapshotBefore").asString())
                .ok();
    }

    private static List<String> feedOf(JsonNode view) {
        return Stream.of("/settings/negativeSampleRate", "/settings/clickWindow", "/join/pending", "/join/withheld")
                .map(path -> view.at(path).asString())
                .toList();
    }

    @Test
    void aSnapshotFromReplayReplacesOnlyTheLearnerOfALiveModelUnlessAllIsAskedFor() throws IOException {
        create("{'negativeSampleRate':0.125,'clickWindow':'1h'}");
        http.lines(m + "/impressions", Rows.impressions(5000, 5040)).ok();
        byte[] snapshot = replayed("{}");

        JsonNode learner = upload("", snapshot).ok();
        JsonNode all = upload("?only=all", snapshot).ok();

        assertThat(learner.path("warm").asBoolean()).isTrue();
        assertThat(feedOf(learner)).containsExactly("0.125", "1h", "40", "0");
        assertThat(feedOf(all)).containsExactly("1.0", "10m", "0", "40");
        assertThat(http.metric("impressions_withheld_total{model='" + m + "'}")).isEqualTo(40);
        assertThat(feedOf(rollBack(all))).isEqualTo(feedOf(learner));
    }

    @Test
    void aModelFromSampledRowsMustBeToldWhatTheLiveFeedSends() throws IOException {
        byte[] snapshot = replayed("{'negativeSampleRate':0.125}");

        upload("", snapshot).refused(400, "negativeSampleRate", "0.125");
        upload("?negativeSampleRate=some", snapshot).refused(400, "must be a number");
        upload("?negativeSampleRate=2", snapshot).refused(400, "from");
        http.get(m).refused(404);

        JsonNode created = upload("?negativeSampleRate=1", snapshot).ok();
        assertThat(created.at("/settings/negativeSampleRate").asDouble()).isOne();
        assertThat(created.at("/settings/priorRate").asDouble()).isEqualTo(0.01);
        assertThat(created.has("snapshotBefore")).isFalse();
        upload("?only=all", snapshot).refused(400, "negativeSampleRate");
        assertThat(upload("", snapshot).ok().at("/settings/negativeSampleRate").asDouble())
                .isOne();
    }

    @Test
    void eachActionThatReplacesTheLearnerNamesTheSnapshotThatTakesItBack() throws IOException {
        create("{}");
        String empty = http.snapshot(m);
        http.put(m + "/challengers/c", "{'learner':{'type':'ftrl'}}").ok();
        http.lines(m + "/update", Rows.examples(3000, 3500)).ok();
        String before = http.checksum(m);
        byte[] snapshot = replayed("{}");
        List<Supplier<Http.Reply>> actions = List.of(
                () -> http.post(m + "/undo", "{'afterVersion':100,'throughVersion':400}"),
                () -> http.post(m + "/rollback", "{'snapshot':'%s'}", empty),
                () -> upload("", snapshot),
                () -> http.post(m + "/challengers/c/promote", ""));

        for (Supplier<Http.Reply> action : actions) {
            JsonNode answer = action.get().ok();
            assertThat(http.checksum(m)).isNotEqualTo(before);
            assertThat(rollBack(answer).path("challengers")).hasSize(1);
            assertThat(http.checksum(m)).isEqualTo(before);
        }
    }

    @Test
    void featuresThatRecentRowsCouldNotPassAreRefusedHoweverTheyCome() throws IOException {
        create("{}");
        http.post(
                        m + "/update",
                        "{'features':{'site':'news','price':3,'mobile':true,'at':'2026-01-31','tags':[%s]},'label':1}",
                        IntStream.range(0, 200).mapToObj(i -> "'t" + i + "'").collect(Collectors.joining(",")))
                .ok();
        http.put(m + "/challengers/c", "{'fields':{'site':'numeric'}}").ok();
        byte[] numeric = replayed("{'features':{'fields':{'at':'numeric'}}}");

        patch("", TEXT_AS_NUMBER).refused(409, "'news' is not a finite number", "force=true");
        patch("", "{'features':{'fields':{'*':'scaled'}}}").refused(409, "site");
        patch("", "{'features':{'fields':{'site':'time'}}}").refused(409, "site");
        patch("", "{'features':{'crosses':[['tags','tags','tags']]}}").refused(409, "after crosses");
        http.post(m + "/challengers/c/promote", "").refused(409, "force=true");
        upload("", numeric).refused(409, "force=true");

        patch("", "{'features':{'fields':{'price':'numeric','mobile':'numeric','at':'time'}}}")
                .ok();
        http.post(m + "/challengers/c/promote?force=true", "").ok();
        patch("", "{'features':{'fields':{'tags':'ignore'}}}").ok();
    }

    @Test
    void textThatIsRareOrOnlyInPredictionsCountsToo() {
        create("{}");
        for (int row = 0; row < 20; row++) {
            http.post(m + "/update", "{'features':{'price':%s},'label':0}", row == 0 ? "'free'" : row)
                    .ok();
        }
        predict(ROW);

        patch("", "{'features':{'fields':{'price':'numeric'}}}").refused(409, "'price' has had text");
        patch("", TEXT_AS_NUMBER).refused(409, "'site' has had text");
    }

    @Test
    void whereThisProcessHasSeenNoRowsTheModelsProfileOfItsFieldsTells() {
        http.put(m + "-old", "{}").ok();
        http.lines(m + "-old/update", Rows.examples(0, 100)).ok();
        http.copy(m + "-old", http, m);

        patch("", TEXT_AS_NUMBER).refused(409, "'site' has had text");
        patch("", "{'features':{'fields':{'price':'numeric'}}}").ok();
    }

    @Test
    void aModelMostOfWhoseRequestsToOneRouteAreRefusedSaysSo() {
        create("{}");
        http.lines(m + "/update", Rows.examples(0, 100)).ok();
        patch("?force=true", TEXT_AS_NUMBER).ok();
        for (int id = 100; id < 115; id++) {
            http.lines(m + "/update", Rows.examples(id, id + 1)).refused(400);
            IntStream.range(0, 3).forEach(i -> predict("{}"));
        }

        assertThat(http.get(m).ok().path("status").asString()).isEqualTo("requests-refused");
        assertThat(http.get(m).ok().path("reason").asString()).contains("update", "400");
        assertThat(http.metric("model_fault{fault='requests-refused',model='" + m + "'}"))
                .isOne();
        patch("", "{'features':{'fields':{'site':null}}}").ok();
        IntStream.range(100, 115)
                .forEach(id ->
                        http.lines(m + "/update", Rows.examples(id, id + 1)).ok());
        assertThat(http.get(m).ok().path("status").asString()).isEqualTo("learning");
    }

    @Test
    void theAnswerSaysThatRowsCameDuringAFreezeAndUnfreezingCanLearnThem() {
        create("{}");
        http.put(m + "2", "{}").ok();
        http.post(m + "/freeze", "").ok();

        JsonNode receipt = http.lines(m + "/update", Rows.examples(0, 300)).ok();
        http.post(m + "/unfreeze", "{'lean':true}").refused(400, "'learn'");
        JsonNode view = http.post(m + "/unfreeze", "{'learn':true}").ok();

        assertThat(receipt.path("frozen").asBoolean()).isTrue();
        assertThat(receipt.path("warnings").toString()).contains("not learned");
        assertThat(http.lines(m + "2/update", Rows.examples(0, 300)).ok().has("frozen"))
                .isFalse();
        assertThat(view.path("status").asString()).isEqualTo("learning");
        assertThat(view.required("learnedAfterVersion").asLong()).isZero();
        assertThat(http.checksum(m)).isEqualTo(http.checksum(m + "2"));
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 40, 400})
    void theFirstClicksMoveThePriorBeforeAnyImpressionIsLearnedAndFollowersAgree(int oneIn) throws IOException {
        create("{}");
        http.lines(m + "/impressions", Rows.impressions(0, 30 * oneIn)).ok();
        assertThat(predict(ROW)).isCloseTo(0.01, within(1e-12));

        http.lines(
                        m + "/clicks",
                        IntStream.range(0, 30)
                                .mapToObj(i -> Rows.json("{'id':'e%d'}", i * oneIn))
                                .toList())
                .ok();

        double moved = predict(ROW);
        assertThat(moved).isCloseTo(1.0 / oneIn, withinPercentage(20));
        http.lines(m + "/impressions", Rows.impressions(20_000, 21_000)).ok();
        assertThat(predict(ROW)).as("while clicks are silent").isEqualTo(moved);
        try (var client = RegretlessClient.builder(server.address()).build()) {
            assertThat(client.follow(m).predict(Map.of("site", "s7")).probability())
                    .isEqualTo(moved);
        }
        http.copy(m, http, m + "2");
        assertThat(http.post(m + "2/predict", "{'features':{}}")
                        .ok()
                        .path("probability")
                        .asDouble())
                .isEqualTo(moved);
    }

    @Test
    void thePriorLeavesATheoremsBoundOnTheLearnersRegret() {
        create("{'learner':{'type':'ogd','step':'theory'},'features':{'intercept':false}}");
        http.post(m + "/update", "[{'features':{'x':0.5},'label':1},{'features':{'x':-0.5},'label':0}]")
                .ok();

        JsonNode regret = http.get(m + "/regret").ok();
        assertThat(regret.at("/lifetime/upper").asDouble())
                .isPositive()
                .isLessThan(regret.path("bound").asDouble(0));
    }

    @Test
    void aSmallParquetFileWhoseCellsAreHugeIsRefused() throws IOException {
        create("{}");
        byte[] file = Files.readAllBytes(Path.of("src/test/resources/parquet/cells-of-8gb.parquet"));

        for (String route : List.of("/update", "/update?skipInvalid=true", "/predict")) {
            http.send("POST", m + route, "application/vnd.apache.parquet", file).refused(413, "cells", "33554432");
        }
    }
}
