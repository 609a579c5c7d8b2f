package dev.regretless.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.regretless.support.Http;
import dev.regretless.support.Services;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest extends SharedService {
    private static final List<String> KEYS =
            List.of("wrong", "p-secret", "u-secret", "a-secret", "f-secret", "m-secret");

    /** The least role of each route, by its place in {@link #KEYS}. What is not listed needs an admin. */
    private static final Map<String, Integer> ROLES = Map.of(
            "GET /actuator/health/.*|GET /v2/health/.*",
            0,
            "GET /v1/models(/m(/regret|/traffic|/history|/fields|/segments(/ad)?|/challengers(/c)?)?)?"
                    + "|POST .*/(predict|explain|infer|catalogs)|GET "
                    + "/v2(/models/.*)?|GET /v1/format|GET /v1/role|GET /actuator/prometheus",
            1,
            "POST .*/(update|files|impressions|clicks|conversions)|GET .*/checksum",
            2);

    @Override
    String[] properties() {
        return new String[] {
            "regretless.auth.keys.predict=old-secret,p-secret",
            "regretless.auth.keys.update=u-secret\n",
            "regretless.auth.keys.follow=f-secret",
            "regretless.auth.keys.metrics=m-secret",
            "regretless.auth.keys.admin[0]=a-secret"
        };
    }

    private Http as(String key) {
        return http.with("Authorization", "Bearer " + key);
    }

    @Test
    void aKeyIsToldItsRole() {
        assertThat(as("u-secret").get("/v1/role").ok().path("roles").toString()).isEqualTo("[\"update\"]");
    }

    @Test
    void everyRouteAdmitsExactlyTheRolesThatItShould() {
        List<String> routes = OpenApiTest.operations(http.get("/v3/api-docs").ok()).keySet().stream()
                .map(route -> route.replace("{model}", "m")
                        .replace("{version}", "0")
                        .replace("{challenger}", "c")
                        .replace("{field}", "ad")
                        .replace("{id}", "1"))
                .toList();
        assertThat(routes).hasSizeGreaterThan(30);
        for (String route : routes) {
            int least = ROLES.entrySet().stream()
                    .filter(rule -> route.matches(rule.getKey()))
                    .mapToInt(Map.Entry::getValue)
                    .findAny()
                    .orElse(3);
            String[] parts = route.split(" ");
            assertThat(http.send(parts[0], parts[1], "").status() == 401)
                    .as(route)
                    .isEqualTo(least > 0);
            for (int role = 0; role < KEYS.size(); role++) {
                boolean admitted = switch (KEYS.get(role)) {
                    case "f-secret" -> least <= 1 || route.endsWith("/weights");
                    case "m-secret" -> least == 0 || route.matches(".*/(prometheus|role)");
                    default -> role >= least;
                };
                int status = as(KEYS.get(role)).send(parts[0], parts[1], "").status();
                assertThat(
                                admitted
                                        ? status < 500 && status != 401 && status != 403
                                        : status == (role == 0 ? 401 : 403))
                        .as("%s with %s gave %d", route, KEYS.get(role), status)
                        .isTrue();
            }
        }
        assertThat(as("old-secret").get("/v1/models").status()).isEqualTo(200);
    }

    @Test
    void everyRouteRefusesAQueryKeyThatItDoesNotKnowAndDoesNothing() {
        Http admin = as("a-secret");
        admin.put(m, "{}").ok();
        for (String route :
                OpenApiTest.operations(http.get("/v3/api-docs").ok()).keySet()) {
            String[] parts =
                    route.replace("{model}", m).replaceAll("\\{\\w+}", "0").split(" ");
            String key = route.endsWith("/files") ? "force" : "dryRun";
            Http.Reply reply = admin.send(parts[0], parts[1] + "?" + key + "=true", "{}");

            assertThat(reply.status()).as(route).isEqualTo(400);
            assertThat(reply.text()).as(route).contains(key, "unknown key");
        }
        assertThat(admin.version(m)).isZero();
        admin.post(m + "/undo?dryRun=true", "{}").refused(400, "JSON body");
        admin.send("PUT", m + "/state?learnerOnly=true", "").refused(400, "'only'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/v1/models/m/snapshots/..",
                "/v1/models/m/snapshots/%2e%2e",
                "/console/../v1/models/m/snapshots",
                "/v1/models/m/snapshots;/../regret",
                "/v1/models/m//snapshots",
                "/actuator/env"
            })
    void noSpellingOfAPathGetsAroundItsRole(String path) throws IOException {
        assertThat(http.raw("GET " + path + " HTTP/1.1\nHost: x\nAuthorization: Bearer p-secret\n\n"))
                .containsPattern("40[03]");
    }

    @Test
    void callersCannotMultiplySeries() {
        LongSupplier series = () -> as("m-secret")
                .get("/actuator/prometheus")
                .text()
                .lines()
                .filter(line -> line.startsWith("regretless") || line.startsWith("http"))
                .count();
        IntConsumer call = i -> List.of("n" + i + "/predict", "n" + i + "/x" + i, "/p" + i)
                .forEach(path -> as("a-secret").post(path, "{'features':{'f%d':1}}", i));
        call.accept(0);
        long before = series.getAsLong();
        IntStream.range(1, 50).forEach(call);
        assertThat(series.getAsLong()).isEqualTo(before);
    }

    @Test
    void anAdminActionIsOneLogLineWithNoKeyInIt() {
        var printed = new ByteArrayOutputStream();
        PrintStream console = System.out;
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            as("a-secret").put(m, "{}").ok();
            as("a-secret").get("/v1/format").ok();
            as("a-secret").put("/v1/format", "").ok();
            as("u-secret").put(m + "%0aFORGED", "{}").refused(403);
            await().pollInSameThread().until(() -> printed.toString(UTF_8).contains("403"));
        } finally {
            System.setOut(console);
        }
        assertThat(printed.toString(UTF_8))
                .hasLineCount(3)
                .contains("PUT /v1/models/" + m + " -> 201", "PUT /v1/format -> 200", "admin key 1")
                .doesNotContain("secret");
    }

    @Test
    void itDoesNotStartOnAnotherAddressWithoutKeysOrWithAnUnknownSetting(@TempDir Path data) {
        assertThatThrownBy(() -> Services.start(data, "server.address=0.0.0.0")).hasMessageContaining("with no keys");
        assertThatThrownBy(() -> Services.start(data, "regretless.auth.key.admin=k"))
                .hasStackTraceContaining("regretless.auth.key.admin");
    }

    @Test
    void onAPortOfTheirOwnTheMetricsNeedAKeyAndHealthDoesNot(@TempDir Path data) throws IOException {
        int port;
        try (var free = new ServerSocket(0)) {
            port = free.getLocalPort();
        }
        try (Server own =
                Services.start(data, "management.server.port=" + port, "regretless.auth.keys.metrics=m-secret")) {
            var management = new Http(URI.create("http://127.0.0.1:" + port));

            management.get("/actuator/prometheus").refused(401);
            management.get("/actuator/prometheus;/health").refused(401);
            assertThat(management
                            .with("Authorization", "Bearer m-secret")
                            .get("/actuator/prometheus")
                            .text())
                    .contains("regretless_format_level");
            management.get("/actuator/health/readiness").ok();
            new Http(own.address()).get("/v1/models").ok();
        }
    }
}
