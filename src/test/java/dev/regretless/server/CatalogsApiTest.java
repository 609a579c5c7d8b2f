package dev.regretless.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.client.Candidate;
import dev.regretless.client.Catalog;
import dev.regretless.client.Model;
import dev.regretless.client.RegretlessClient;
import dev.regretless.support.FaultyProxy;
import dev.regretless.support.Following;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CatalogsApiTest extends SharedService {
    private static final String ADS = "[{'id':'a','features':{'ad':'a1'},'bid':1},"
            + "{'id':7,'bid':2,'features':{'ad':'é2','price':40}},{'id':'c','bid':3}]";

    private String post(String candidates) {
        return http.post(m + "/catalogs", "{'candidates':%s}", candidates)
                .ok()
                .path("catalog")
                .asString();
    }

    private Http.Reply auction(String members, Object... values) {
        return http.post(m + "/predict", "{'features':{'site':'s1'}," + members + "}", values);
    }

    private void createAndLearn() {
        create("{}");
        http.lines(m + "/update", Following.rows(0, 300)).ok();
    }

    @Test
    void idsAndBidsChooseAndPriceSomeOfIt() {
        createAndLearn();
        String name = post(ADS);
        assertThat(post(ADS)).isEqualTo(name).isNotEqualTo(post(ADS.replace("a1", "a3")));
        assertThat(auction("'catalog':'%s','top':2", name).ok())
                .isEqualTo(auction("'candidates':%s,'top':2", ADS).ok());
        String some = "'candidates':[{'id':'c','bid':%d},{'id':'a','features':{'ad':'a1'},'bid':%d}]";
        assertThat(auction("'catalog':'%s','ids':['c','a']", name).ok())
                .isEqualTo(auction(some, 3, 1).ok());
        assertThat(auction("'catalog':'%s','ids':['c','a'],'bids':[5,9]", name).ok())
                .isEqualTo(auction(some, 5, 9).ok());
        assertThat(auction("'catalog':'%s','ids':[7]", name)
                        .ok()
                        .at("/predictions/0/id")
                        .isInt())
                .isTrue();
        assertThat(auction("'catalog':'%s','ids':[]", name).ok().path("predictions"))
                .isEmpty();
    }

    @Test
    void itFollowsAChangeOfKindsAndAnUndo() {
        createAndLearn();
        String name = post(ADS);
        var answers = new HashSet<JsonNode>();
        for (Runnable change : List.<Runnable>of(
                () -> {},
                () -> http.undo(m, 100, 300),
                () -> http.send("PATCH", m, Rows.json("{'features':{'fields':{'ad':'ignore'}}}"))
                        .ok())) {
            change.run();
            for (int again = 0; again < 3; again++) {
                JsonNode answer = auction("'catalog':'%s'", name).ok();
                assertThat(answer).isEqualTo(auction("'candidates':%s", ADS).ok());
                answers.add(answer.path("predictions"));
            }
        }
        assertThat(answers).hasSize(3);
    }

    @Test
    void aBodyAsEditorsSaveItGivesTheSameScoresOrAMessage() {
        createAndLearn();
        String body = Rows.json(
                "\uFEFF{\r\n 'candidates': %s\r\n}\r\n",
                ADS.replace(",", ",\r\n\t").replace(":", ": "));
        String name =
                http.send("POST", m + "/catalogs", body).ok().path("catalog").asString();
        assertThat(auction("'catalog':'%s'", name).ok())
                .isEqualTo(auction("'candidates':%s", ADS).ok());
        assertThat(http.send("POST", m + "/catalogs", "application/json", body.getBytes(StandardCharsets.UTF_16LE))
                        .text())
                .contains(name);
    }

    @Test
    void eachMistakeIsNamed() {
        create("{}");
        String name = post(ADS);
        auction("'catalog':'%s','ids':['a','zebra']", name).refused(400, "ids", "zebra");
        auction("'catalog':'%s','bids':[1,2]", name).refused(400, "bids", "3 candidates", "has 2");
        auction("'catalog':'%s','ids':['a'],'bids':[1,2]", name).refused(400, "bids", "1 ids");
        auction("'catalog':'%s','bids':[1,2,-3]", name).refused(400, "bids");
        auction("'catalog':'%s','candidates':%s", name, ADS).refused(400, "only one");
        auction("'catalog':'%s','ids':['a','c','a']", name).refused(400, "ids", "twice");
        auction("'ids':['a']").refused(400, "ids", "catalog");
        http.post(m + "/catalogs", "{'candidates':[{'id':1},{'id':'1'}]}").refused(400, "candidate 2", "twice");
        http.post(m + "/catalogs", "{'candidate':[]}").refused(400, "candidates");
        http.post(m + "/catalogs", "{}").refused(400, "missing");
        http.post("nothing/catalogs", "{'candidates':[]}").refused(404, "nothing");

        http.send("DELETE", m, "").ok();
        create("{}");
        Http.Reply unknown = auction("'catalog':'%s'", name);
        unknown.refused(409, name);
        assertThat(unknown.json().path("reason").asString()).isEqualTo("unknown-catalog");
    }

    @Test
    void theClientPostsOneOnceAndAgainWhenItIsForgotten() throws IOException {
        createAndLearn();
        Map<String, ?> context = Map.of("site", "s1");
        List<Candidate> ads = IntStream.range(0, 9)
                .mapToObj(ad -> Candidate.of("a" + ad, Map.of("ad", "a" + ad)))
                .toList();
        List<Candidate> some = List.of(ads.get(4).withBid(1), ads.get(2).withBid(80));
        Catalog catalog = Catalog.of(ads);
        try (var proxy = new FaultyProxy(server.address());
                var client = RegretlessClient.builder(proxy.address())
                        .timeout(Duration.ofMinutes(1))
                        .build()) {
            Model remote = client.model(m);
            assertThat(remote.rank(context, catalog, 8))
                    .hasSize(8)
                    .isEqualTo(remote.rank(context, ads, 8))
                    .isEqualTo(client.follow(m).rank(context, catalog, 8));
            assertThat(remote.rank(context, catalog.only(some), 5)).isEqualTo(remote.rank(context, some, 5));
            assertThat(remote.explore(context, catalog, 9))
                    .containsExactlyInAnyOrderElementsOf(remote.rank(context, ads));
            assertThat(proxy.requests)
                    .filteredOn(request -> request.contains("/catalogs"))
                    .hasSize(1);

            Catalog huge = Catalog.of(Stream.concat(
                            ads.stream(), IntStream.range(0, 5000).mapToObj(i -> Candidate.of("x" + i, Map.of())))
                    .toList());
            for (int again = 0; again < 2; again++) {
                assertThat(remote.rank(context, huge.only(some), 5)).isEqualTo(remote.rank(context, some, 5));
            }
            proxy.requests.removeIf(request -> !request.contains("/catalogs"));
            assertThat(proxy.requests).hasSize(2);

            http.send("DELETE", m, "").ok();
            createAndLearn();
            assertThat(remote.rank(context, catalog, 3)).isEqualTo(remote.rank(context, ads, 3));
            assertThat(proxy.requests)
                    .filteredOn(request -> request.contains("/catalogs"))
                    .hasSize(3);
        }
        assertThatThrownBy(() -> catalog.only(List.of(Candidate.of("a1", Map.of("ad", "other")))))
                .hasMessageContaining("a1");
    }
}
