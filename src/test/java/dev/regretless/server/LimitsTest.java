package dev.regretless.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.regretless.support.Connection;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LimitsTest extends SharedService {
    @Override
    String[] properties() {
        return new String[] {
            "regretless.limits.models=3",
            "regretless.limits.request-features=100000",
            "regretless.limits.pending-impressions=10",
            "regretless.limits.backlog=40",
            "test.held-requests=true",
            "server.tomcat.connection-timeout=3s"
        };
    }

    @AfterEach
    void deleteModels() {
        http.get("/v1/models")
                .ok()
                .forEach(model ->
                        http.send("DELETE", model.path("name").asString(), "").ok());
    }

    @Test
    void thereIsALimitToModelsAndToPendingImpressions() {
        List.of("a", "b", "c").forEach(name -> http.put(name, "{}").ok());
        http.put("d", "{}").refused(400, "limit, 3");
        http.lines("a/impressions", Rows.impressions(0, 10)).ok();
        Http.Reply full = http.lines("a/impressions", Rows.impressions(10, 11));
        full.refused(429, "limit, 10");
        assertThat(full.headers().firstValue("Retry-After")).contains("1");
    }

    private Socket connect(String sent) throws IOException {
        var socket = new Socket(server.address().getHost(), server.address().getPort());
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(sent.getBytes(UTF_8));
        return socket;
    }

    private Socket stall() throws IOException {
        return connect(
                "POST /v1/models/" + m + "/predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{\"fea");
    }

    @Test
    void idleConnectionsAndAHalfSentBodyHoldUpNobodyAndTimeOut() throws IOException {
        create("{}");
        var idle = new ArrayList<Socket>();
        try (Socket stalled = stall()) {
            while (idle.size() < 200) {
                idle.add(connect(""));
            }
            assertThat(predict("{}")).isCloseTo(0.01, within(1e-12));
            assertThat(new String(stalled.getInputStream().readAllBytes(), UTF_8))
                    .contains("408");
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
    }

    @Test
    void underABacklogWritesAreShedBeforePredictionsAndClicks() throws IOException {
        create("{}");
        var stalled = new ArrayList<Socket>();
        while (stalled.size() < 25) {
            stalled.add(connect("GET /held HTTP/1.1\r\nHost: localhost\r\n\r\n"));
        }
        await().untilAsserted(() -> http.post(m + "/update", "[]").refused(429, "backlog"));
        assertThat(predict("{}")).isCloseTo(0.01, within(1e-12));
        http.post(m + "/clicks", "{'id':'a'}").ok();
        HeldRequests.RELEASED.release(stalled.size());
        for (Socket socket : stalled) {
            socket.close();
        }
        await().untilAsserted(() -> http.post(m + "/update", "[]").ok());
    }

    @Test
    void aSenderThatNeverPausesIsStillCutOffBelowTheRate() throws IOException {
        create("{}");
        try (var trickle = new Connection(server.address())) {
            trickle.send(Connection.head("POST", m + "/update", "Content-Length: 100000"));
            await().pollInterval(Duration.ofMillis(300))
                    .atMost(Duration.ofSeconds(30))
                    .until(() -> {
                        if (!trickle.hasAnswer()) {
                            trickle.send(" ");
                        }
                        return trickle.hasAnswer();
                    });
            Connection.Answer answer = trickle.answer();
            assertThat(answer.status()).isEqualTo(408);
            assertThat(answer.body()).contains("1024 bytes a second");
        }
    }

    @Test
    void aChallengersCrossesAreLeftOutPastTheLimitsOnFeaturesAndFailNoWrite() {
        create("{'learner':{'type':'ftrl'}}");
        http.put(m + "/challengers/c", "{'crosses':[['a','b']]}").ok();
        IntFunction<String> row = values -> {
            String list =
                    IntStream.range(0, values).mapToObj(i -> "'v" + i + "'").collect(Collectors.joining(","));
            return Rows.json("{'label':1,'features':{'a':[%s],'b':[%s]}}", list, list);
        };
        // The limits are 20,000 for a row and 100,000 for a request. These rows have 22,800 and 10,200.
        http.lines(m + "/update", List.of(row.apply(150), row.apply(2))).ok();
        assertThat(http.get(m + "/challengers/c").ok().path("refusedRows").asInt())
                .isEqualTo(1);
        http.post(m + "/challengers/c/promote", "").refused(409, "after crosses");
        http.post(m + "/challengers/c/promote?force=true", "").ok();
        assertThat(http.get(m).ok().path("features").asInt()).isEqualTo(300 + 4 + 1);

        http.put(m + "/challengers/d", "{'crosses':[['a','c']]}").ok();
        http.lines(m + "/update", Collections.nCopies(12, row.apply(100).replace("\"b\"", "\"c\"")))
                .ok();
        assertThat(http.get(m + "/challengers/d").ok().path("refusedRows").asInt())
                .isEqualTo(3);
    }
}
