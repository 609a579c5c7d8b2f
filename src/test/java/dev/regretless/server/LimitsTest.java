package dev.regretless.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LimitsTest extends SharedService {
    @Override
    String[] properties() {
        return new String[] {
            "regretless.limits.models=3",
            "regretless.limits.pending-impressions=10",
            "regretless.limits.backlog=40",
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
            assertThat(predict("{}")).isEqualTo(0.5);
            assertThat(new String(stalled.getInputStream().readAllBytes(), UTF_8))
                    .contains("408");
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
    }

    @Test
    void underABacklogWritesAreShedBeforePredictions() throws IOException {
        create("{}");
        var stalled = new ArrayList<Socket>();
        while (stalled.size() < 25) {
            stalled.add(stall());
        }
        await().untilAsserted(() -> http.post(m + "/update", "[]").refused(429, "backlog"));
        assertThat(predict("{}")).isEqualTo(0.5);
        for (Socket socket : stalled) {
            socket.close();
        }
        await().untilAsserted(() -> http.post(m + "/update", "[]").ok());
    }
}
