package dev.regretless.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.regretless.client.Candidate;
import dev.regretless.client.Model;
import dev.regretless.client.Prediction;
import dev.regretless.client.RegretlessClient;
import dev.regretless.client.RegretlessException;
import dev.regretless.client.Status;
import dev.regretless.support.FaultyProxy;
import dev.regretless.support.Following;
import dev.regretless.support.Http;
import dev.regretless.support.NewerWeights;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The Java client, against a real service behind a proxy that can fail. */
class ClientTest extends SharedService {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Map<String, ?> CONTEXT = Map.of("site", "s1");
    private static final List<Candidate> ADS = IntStream.range(0, 6)
            .mapToObj(ad -> Candidate.of("a" + ad, Map.of("ad", "a" + ad)))
            .toList();

    private FaultyProxy proxy;
    private RegretlessClient client;

    @Override
    String[] properties() {
        return new String[] {
            "regretless.auth.keys.admin=admin",
            "regretless.auth.keys.update=update," + "both",
            "regretless.auth.keys.follow=follow," + "both",
            "regretless.limits.events=300",
            "regretless.limits.followers=40",
            "server.tomcat.threads.max=12"
        };
    }

    @BeforeEach
    void connect() throws IOException {
        http = new Http(server.address()).with("Authorization", "Bearer admin");
        proxy = new FaultyProxy(server.address());
        client = builder().build();
    }

    @AfterEach
    void disconnect() {
        client.close();
        proxy.close();
    }

    private RegretlessClient.Builder builder() {
        return RegretlessClient.builder(proxy.address()).key("both").timeout(PATIENCE);
    }

    private void learn(int from) {
        http.lines(m + "/update", Following.rows(from, 300)).ok();
    }

    private void awaitCurrent(Model model) {
        await().atMost(PATIENCE)
                .until(() -> model.status().local()
                        && model.status().version() == http.version(m)
                        && model.status().followProblem().isEmpty());
    }

    @Test
    void everyKindOfValueMeansInProcessWhatItMeansInJson() {
        create("{'features':{'fields':{'n':'numeric','s':'scaled','c':'category','l':'list','v':'vector',"
                + "'t':'time','i':'ignore'},'crosses':[['c','text']]}}");
        var features = new LinkedHashMap<String, Object>(Map.of(
                "text",
                " Zoë \"☃\" ",
                "whole",
                42L,
                "real",
                1.5e-7,
                "flag",
                true,
                "n",
                0.25f,
                "s",
                new BigDecimal("1E+3"),
                "c",
                Map.of("k", 1.0),
                "l",
                "a|b",
                "v",
                List.of(1, 2.5),
                "t",
                1_769_860_800));
        features.putAll(Map.of(
                "i",
                "x",
                "words",
                Map.of("sale", 0.4),
                "tags",
                Arrays.asList("a", 7, null),
                "nan",
                Double.NaN,
                "long",
                "x".repeat(100)));
        features.put("none", null);
        features.put("device", Map.of("os", "ios", "geo", Map.of("lat", 48), "apps", List.of(Map.of("id", 7))));
        String json = Rows.json(
                "{'text':'Zoë \\'☃\\'','whole':42,'real':1.5e-7,'flag':true,'n':0.25,"
                        + "'s':1000,'c':{'k':1.0},'l':['a','b'],'v':[1,2.5],'t':1769860800,'words':{'sale':0.4},"
                        + "'device.os':'ios','device.geo.lat':48,'device.apps.id':7,'tags':['a',7],'long':'%s'}",
                "x".repeat(100));
        Model remote = client.model(m);
        for (int i = 0; i < 30; i++) {
            remote.example(features, i % 3 > 0);
            remote.example(Map.of("s", i), false);
        }
        assertThat(client.flush(PATIENCE)).isTrue();
        Model local = client.follow(m);
        assertThat(local.status().local()).isTrue();
        double expected = http.send("POST", m + "/predict", "{\"features\":" + json + "}")
                .ok()
                .path("probability")
                .asDouble();
        assertThat(local.predict(features))
                .isEqualTo(remote.predict(features))
                .returns(expected, Prediction::probability);
        features.forEach((name, value) -> {
            Map<String, ?> alone = Collections.singletonMap(name, value);
            assertThat(local.predict(alone)).as(name).isEqualTo(remote.predict(alone));
            assertThat(local.predict(alone).equals(local.predict(Map.of())))
                    .as(name)
                    .isEqualTo(Set.of("i", "nan", "none").contains(name));
        });
    }

    @Test
    void auctionsAreRankedAlikeInProcessAndOverHttpAndKeptCandidatesFollowAChangeOfKinds() {
        create("{}");
        learn(0);
        Model local = client.follow(m);
        Model remote = client.model(m);
        List<Candidate> bidding = ADS.stream()
                .map(ad -> ad.withBid(ad.id().equals("a4") ? 50 : 1))
                .toList();
        for (String patch : List.of("{}", "{'features':{'fields':{'ad':'ignore'}}}")) {
            http.send("PATCH", m, Rows.json(patch)).ok();
            awaitCurrent(local);
            assertThat(local.rank(CONTEXT, ADS))
                    .hasSize(6)
                    .isEqualTo(remote.rank(CONTEXT, ADS))
                    .isSortedAccordingTo(
                            Comparator.comparing(Prediction::probability).reversed());
            assertThat(local.rank(CONTEXT, bidding, 1))
                    .isEqualTo(remote.rank(CONTEXT, bidding, 1))
                    .singleElement()
                    .returns("a4", Prediction::id)
                    .matches(best -> best.value() == 50 * best.probability());
        }
        assertThat(local.rank(CONTEXT, List.of())).isEmpty();
        assertThat(remote.rank(CONTEXT, List.of())).isEmpty();
    }

    @Test
    void theWinnersImpressionHasBothValuesOfASharedFieldAndAClickKeepsItsTime() {
        create("{'clickWindow':'1s','learner':{'type':'ftrl'}}");
        Model ads = client.model(m);
        Prediction winner = ads.rank(CONTEXT, List.of(Candidate.of("a", Map.of("site", "s2"))))
                .get(0);
        ads.impression("i", CONTEXT, winner);
        ads.impression("j", Map.of());
        assertThat(client.flush(PATIENCE)).isTrue();
        await().atMost(PATIENCE).until(() -> http.get(m).ok().path("examples").asInt() == 2);
        assertThat(List.of(predict("{'site':'s1'}"), predict("{'site':'s2'}")))
                .allMatch(learned -> learned != predict("{}"));
        ads.click("j", Instant.now().plusSeconds(3600));
        assertThat(client.flush(PATIENCE)).isTrue();
        assertThat(http.metric("future_times_total{model='" + m + "'}")).isOne();
    }

    @Test
    void explorationVariesTheWinnerButNotItsProbability() {
        create("{}");
        learn(0);
        for (Model model : List.of(client.follow(m), client.model(m))) {
            assertThat(Stream.generate(() -> model.explore(CONTEXT, ADS, 1).get(0))
                            .limit(40)
                            .distinct()
                            .toList())
                    .hasSizeGreaterThan(1)
                    .isSubsetOf(model.rank(CONTEXT, ADS));
        }
    }

    @Test
    void badInputIsRefusedByNameInBothWays() {
        create("{'features':{'fields':{'n':'numeric'}}}");
        for (Model model : List.of(client.follow(m), client.model(m))) {
            List<Candidate> bad = List.of(ADS.get(0), Candidate.of("b", Map.of("n", "many")));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> model.rank(CONTEXT, bad))
                    .withMessageContaining("candidate 2: field 'n': 'many' is not");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> model.predict(Map.of("when", new Object())))
                    .withMessageContainingAll("'when'", "java.lang.Object");
            assertThatIllegalArgumentException()
                    .isThrownBy(() ->
                            model.rank(CONTEXT, List.of(ADS.get(0), ADS.get(1).withBid(1))))
                    .withMessageContaining("every candidate");
            assertThatIllegalArgumentException().isThrownBy(() -> model.impression("i", CONTEXT, 2));
        }
        assertThatIllegalArgumentException().isThrownBy(() -> client.model("../format"));
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        RegretlessClient.builder(URI.create("localhost:8080")).build());
        assertThatThrownBy(() -> client.follow("none").predict(CONTEXT))
                .isInstanceOfSatisfying(
                        RegretlessException.class, e -> assertThat(e.status()).isEqualTo(404));
    }

    @Test
    void noFaultOnTheWayChangesTheAnswersAndEachIsToldUntilItEnds() {
        create("{}");
        learn(0);
        Model ads = client.follow(m);
        List<Prediction> before = ads.rank(CONTEXT, ADS);
        var faults = new LinkedHashMap<String, FaultyProxy.Fault>();
        faults.put("cannot reach", (path, service) -> null);
        faults.put(
                "cut short",
                (path, service) ->
                        FaultyProxy.reply(200, Arrays.copyOf(service.get().bytes(), 100)));
        faults.put(
                "not a Regretless", (path, service) -> FaultyProxy.reply(200, "<html>Sign in</html>".getBytes(UTF_8)));
        faults.put("401", (path, service) -> new Http(server.address()).get(path));
        faults.put("404", (path, service) -> path.contains("weights") ? http.get("none") : service.get());
        faults.forEach((words, fault) -> {
            proxy.spoil(fault);
            await().atMost(PATIENCE)
                    .until(() -> ads.status().followProblem().orElse("").contains(words));
            learn(300 * (1 + words.length()));
            assertThat(ads.rank(CONTEXT, ADS)).as(words).isEqualTo(before);
        });
        Duration stale = ads.status().staleness();
        proxy.mend();
        awaitCurrent(ads);
        assertThat(ads.status().staleness()).isLessThan(stale);
        assertThat(ads.rank(CONTEXT, ADS))
                .isEqualTo(client.model(m).rank(CONTEXT, ADS))
                .isNotEqualTo(before);
        assertThat(http.get(m + "/traffic").ok().path("weightsCopies").asInt()).isOne();
    }

    @Test
    void aNewerLearnerOrAKeyWithoutTheRoleIsNamedAndScoredOverHttp() {
        create("{}");
        Model ads = client.follow(m);
        proxy.spoil((path, service) ->
                path.contains("weights") ? FaultyProxy.reply(200, NewerWeights.copyOfRevision(9)) : service.get());
        await().until(() -> !ads.status().local());
        learn(0);
        assertThat(ads.status().followProblem().orElseThrow()).contains("revision 9 of the learner auto");
        assertThat(ads.predict(CONTEXT).version()).isEqualTo(300);
        proxy.mend();
        try (var lacking = builder().key("update").build();
                var two = builder().key("update").followKey("follow").build()) {
            assertThat(lacking.follow(m).status().followProblem().orElseThrow()).contains("403", "role follow");
            assertThat(lacking.follow(m).predict(CONTEXT).version()).isEqualTo(300);
            assertThat(two.follow(m).status().local()).isTrue();
        }
    }

    @Test
    void followersThatWaitOrNeverReadHoldUpNeitherLearningNorPredictions() throws IOException {
        create("{}");
        for (int batch = 0; batch < 30; batch++) {
            http.lines(
                            m + "/update",
                            IntStream.range(300 * batch, 300 * batch + 300)
                                    .mapToObj(row -> Rows.json(
                                            "{'label':0,'features':{'f':%s}}",
                                            IntStream.range(20 * row, 20 * row + 20)
                                                    .boxed()
                                                    .toList()))
                                    .toList())
                    .ok();
        }
        var stalled = new ArrayList<Socket>();
        try {
            for (int follower = 0; follower < 40; follower++) {
                var socket = new Socket();
                stalled.add(socket);
                socket.setReceiveBufferSize(1024);
                socket.connect(new InetSocketAddress(
                        server.address().getHost(), server.address().getPort()));
                socket.getOutputStream()
                        .write(("GET /v1/models/" + m + "/weights HTTP/1.1\r\nHost:"
                                        + " x\r\nAuthorization: Bearer follow\r\n\r\n")
                                .getBytes(UTF_8));
            }
            await().until(() -> http.get(m + "/traffic").ok().path("followers").asInt() > 30);
            learn(0);
            assertThat(predict("{'site':'s1'}")).isPositive();
            assertThat(http.metric("followers{model='" + m + "'}")).isGreaterThan(30);
            assertThat(http.metric("weights_copies_total{model='" + m + "'}")).isZero();
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
        await().atMost(PATIENCE)
                .until(() -> http.get(m + "/traffic").ok().path("followers").asInt() == 0);
        assertThat(http.metric("weights_sent_bytes_total{model='" + m + "'}")).isPositive();
        http.get(m + "/weights?since=yesterday").refused(400, "since");
    }

    @Test
    void reportsAreLearnedOnceThoughAnswersAreLostAndBatchesAreTooLarge() {
        Model ads = client.model(m);
        for (int i = 0; i < 1000; i++) {
            ads.example(CONTEXT, i % 10 == 0);
        }
        ads.example(Map.of("n", "many"), false);
        await().until(() -> ads.status().reportProblem().orElse("").contains("404"));
        var flip = new AtomicBoolean();
        proxy.spoil((path, service) -> {
            Http.Reply reply = service.get();
            boolean lose = reply.status() == 200 && flip.compareAndSet(false, true);
            flip.set(lose);
            return lose ? null : reply;
        });
        create("{'features':{'fields':{'n':'numeric'}}}");
        assertThat(client.flush(PATIENCE)).isTrue();
        JsonNode model = http.get(m).ok();
        assertThat(List.of(model.path("examples").asLong(), model.path("clicks").asLong()))
                .containsExactly(1000L, 100L);
        assertThat(ads.status())
                .returns(1000L, Status::deliveredReports)
                .returns(1L, Status::lostReports)
                .returns(0L, Status::waitingReports);
    }

    @Test
    void aBufferThatOverflowsInAnOutageLosesReportsOpenlyAndLeavesTheRateUnbiased() {
        create("{'clickWindow':'1s'}");
        proxy.spoil((path, service) -> null);
        try (var small = builder().bufferBytes(300_000).build()) {
            Model ads = small.model(m);
            long accepted = 0;
            for (int i = 0; i < 12_000; i++) {
                accepted += ads.impression("i" + i, CONTEXT, 0.2) ? 1 : 0;
                assertThat(i % 5 > 0 || ads.click("i" + i)).isTrue();
            }
            assertThat(small.flush(Duration.ofMillis(1))).isFalse();
            proxy.mend();
            assertThat(small.flush(PATIENCE)).isTrue();
            await().atMost(PATIENCE)
                    .until(() -> http.get(m).ok().at("/join/pending").asLong() == 0);
            JsonNode model = http.get(m).ok();
            long examples = model.path("examples").asLong();
            assertThat(examples)
                    .isBetween(500L, accepted - 1)
                    .isEqualTo(12_000 - ads.status().lostReports());
            assertThat(model.path("clicks").asDouble() / examples).isCloseTo(0.2, within(0.002));
            assertThat(ads.status().deliveredReports()).isEqualTo(examples + 2400);
        }
    }
}
