package dev.regretless.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.regretless.client.RegretlessClient;
import dev.regretless.client.Status;
import dev.regretless.follow.http.ServiceAddress;
import dev.regretless.follow.sidecar.FollowedModels;
import dev.regretless.log.file.DirectoryStore;
import dev.regretless.support.FaultyProxy;
import dev.regretless.support.Following;
import dev.regretless.support.Http;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code serve --follow}, behind a proxy that stands in for the network. */
@Tag("slow")
class FollowerTest extends SharedService {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String AUCTION = "{'features':{'site':'s1'},'candidates':[{'id':1,"
            + "'features':{'ad':'a1'}},{'id':2,'features':{'ad':'a2'}}]}";
    private static final String TENSORS =
            "{'id':'r','inputs':[{'name':'ad','shape':[2],'datatype':'BYTES'," + "'data':['a1','a2']}]}";

    private FaultyProxy proxy;
    private Path copies;
    private Server process;
    private Http follower;

    @BeforeAll
    void follow(@TempDir Path data) throws IOException {
        copies = data;
        proxy = new FaultyProxy(server.address());
        startFollower();
    }

    private void startFollower() throws IOException {
        process = Services.start(copies, "regretless.follow=" + proxy.address());
        follower = new Http(process.address());
    }

    @AfterAll
    void stopFollowing() {
        process.close();
        proxy.close();
    }

    private void learnAndAwait(String model, int from) {
        http.lines(model + "/update", Following.rows(from, 300)).ok();
        await().atMost(PATIENCE)
                .until(() -> follower.post(model + "/predict", AUCTION)
                        .text()
                        .equals(http.post(model + "/predict", AUCTION).text()));
    }

    @Test
    void itAnswersAsTheServiceDoesAsModelsComeAndGo() {
        follower.post(m + "/predict", AUCTION).refused(404, m);
        create("{}");
        learnAndAwait(m, 0);
        learnAndAwait(m, 300);
        List<Function<Http, Http.Reply>> calls = List.of(
                at -> at.post(m + "/explain", "{'features':{'ad':'a1'}}"),
                at -> at.post("/v2/models/" + m + "/infer", TENSORS),
                at -> at.get("/v2/models/" + m + "/ready"),
                at -> at.get("/v2/health/ready"),
                at -> at.get("/actuator/health/readiness"),
                at -> at.send("POST", m + "/predict", "text/csv", "site,ad\ns1,a1\n".getBytes(UTF_8)));
        calls.forEach(call ->
                assertThat(call.apply(follower).ok()).isEqualTo(call.apply(http).ok()));
        try (var second = RegretlessClient.builder(process.address()).build()) {
            assertThat(second.follow(m).status()).returns(true, Status::local).returns(600L, Status::version);
        }

        http.send("DELETE", m, "").ok();
        await().atMost(PATIENCE)
                .until(() -> !follower.get("/actuator/prometheus").text().contains(m)
                        && !Files.exists(copies.resolve("follower/snapshots/" + m)));
        follower.post(m + "/predict", AUCTION).refused(404, m);
        create("{'learner':{'type':'ftrl'}}");
        learnAndAwait(m, 900);
    }

    @Test
    void everyRouteThatItLacksSaysWhereToGo() {
        create("{}");
        learnAndAwait(m, 0);
        String own = "GET /v1/models(/\\{model}(/weights|/traffic)?)?|GET /v1/role|POST .*/(predict|explain|catalogs)"
                + "|.* /(v2|actuator).*";
        assertThat(OpenApiTest.operations(follower.get("/v3/api-docs").ok()).keySet())
                .filteredOn(route -> !route.matches(own))
                .hasSizeGreaterThan(25)
                .allSatisfy(route -> {
                    String[] parts =
                            route.replace("{model}", m).replaceAll("[{}]", "").split(" ");
                    follower.send(parts[0], parts[1], "{}").refused(421, "follower", proxy.address() + parts[1]);
                });
        assertThat(follower.get("/v1/role").ok().path("follows").asString())
                .isEqualTo(proxy.address().toString());
    }

    @Test
    void itNamesAMisspeltFieldInItsViewAndItsMetrics() {
        create("{}");
        learnAndAwait(m, 0);
        await().until(() ->
                follower.post(m + "/predict", "{'features':{'sight':'s1'}}").status() == 200
                        && follower.get(m).text().contains("sight"));
        assertThat(follower.metric("follower_unknown_fields{model='" + m + "'}"))
                .isOne();
        assertThat(follower.metric("follower_version{model='" + m + "'}")).isEqualTo(300);
        assertThat(follower.metric("predictions_total{model='" + m + "'}")).isPositive();
        assertThat(follower.get(m).ok().propertyNames())
                .isSubsetOf(http.get("/v3/api-docs")
                        .ok()
                        .at("/components/schemas/Model/properties")
                        .propertyNames());
    }

    @Test
    void itStartsFromDiskWhileTheServiceIsDownSaysHowStaleItIsAndCatchesUp() throws IOException {
        String damaged = m + "-damaged";
        for (String model : List.of(m, damaged)) {
            http.put(model, "{}").ok();
            learnAndAwait(model, 0);
        }
        learnAndAwait(m, 300);
        String answer = follower.post(m + "/predict", AUCTION).text();
        proxy.spoil((path, service) -> null);
        process.close();
        Path file = onlyFile(m);
        Files.move(
                file,
                file.resolveSibling(
                        Long.toString(Long.parseLong(file.getFileName().toString()) - 3_600_000)));
        Files.write(onlyFile(damaged), Arrays.copyOf(Files.readAllBytes(onlyFile(damaged)), 5000));

        startFollower();
        assertThat(follower.post(m + "/predict", AUCTION).text()).isEqualTo(answer);
        assertThat(follower.metric("follower_staleness_seconds{model='" + m + "'}"))
                .isBetween(3600.0, 3900.0);
        assertThat(follower.metric("follower_failures_total{model='" + m + "'}"))
                .isPositive();
        assertThat(follower.get(m).ok().path("problem").asString()).contains("cannot reach");
        follower.post(damaged + "/predict", AUCTION).refused(503, "no copy", "cannot reach");

        proxy.mend();
        learnAndAwait(m, 600);
        learnAndAwait(damaged, 600);
        assertThat(follower.metric("follower_staleness_seconds{model='" + m + "'}"))
                .isLessThan(60);
        assertThat(follower.metric("follower_staleness_seconds{model=''}")).isLessThan(60);
    }

    private Path onlyFile(String model) throws IOException {
        try (Stream<Path> files = Files.list(copies.resolve("follower/snapshots/" + model))) {
            return assertThat(files.toList()).singleElement().actual();
        }
    }

    @Test
    void itIsNotReadyWhileItsKeyCanListModelsButNotFollowThem(@TempDir Path data) throws IOException {
        create("{}");
        try (var refusing = new FaultyProxy(server.address())) {
            refusing.spoil((path, service) ->
                    path.contains("weights") ? FaultyProxy.reply(403, "{}".getBytes(UTF_8)) : service.get());
            try (var models = FollowedModels.start(
                    ServiceAddress.of(refusing.address(), null), new DirectoryStore(data), copy -> {})) {
                await().until(() -> !models.all().isEmpty()
                        && models.all().stream().allMatch(copy -> copy.status().failures() > 3));
                assertThat(models.ready()).isNotDone();
                assertThatThrownBy(models.find(m)::acquire).hasMessageContaining("403");
                refusing.mend();
                assertThat(models.ready()).succeedsWithin(PATIENCE);
            }
        }
    }
}
