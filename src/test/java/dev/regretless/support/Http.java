package dev.regretless.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A plain client of one service. Paths that do not begin with a slash are under {@code /v1/models/}. */
public record Http(URI address, List<String> headers) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final JsonMapper MAPPER = new JsonMapper();

    /** An answer. */
    public record Reply(int status, byte[] bytes, HttpHeaders headers) {
        public String text() {
            return new String(bytes, UTF_8);
        }

        public JsonNode json() {
            return MAPPER.readTree(bytes);
        }

        /** The body of an answer that must be a success. */
        public JsonNode ok() {
            assertThat(status).as(this::text).isBetween(200, 204);
            return json();
        }

        public void refused(int expected, String... saying) {
            assertThat(status).as(this::text).isEqualTo(expected);
            assertThat(headers.firstValue("Content-Type")).contains("application/problem+json");
            assertThat(json().path("detail").asString()).isNotEmpty();
            Stream.of(saying)
                    .forEach(words ->
                            assertThat(json().path("detail").asString()).contains(words));
        }
    }

    public Http(URI address) {
        this(address, List.of());
    }

    public Http with(String header, String value) {
        return new Http(
                address,
                Stream.concat(headers.stream(), Stream.of(header, value)).toList());
    }

    public Reply get(String path) {
        return send("GET", path, "");
    }

    public Reply put(String path, String json, Object... values) {
        return send("PUT", path, Rows.json(json, values));
    }

    public Reply post(String path, String json, Object... values) {
        return send("POST", path, Rows.json(json, values));
    }

    public Reply lines(String path, List<String> lines) {
        return send(
                "POST", path, "application/x-ndjson", String.join("\n", lines).getBytes(UTF_8));
    }

    public Reply send(String method, String path, String json) {
        return send(method, path, "application/json", json.getBytes(UTF_8));
    }

    public Reply send(String method, String path, String type, byte[] body) {
        var request = HttpRequest.newBuilder(URI.create(address + (path.startsWith("/") ? path : "/v1/models/" + path)))
                .timeout(Duration.ofSeconds(60))
                .header("Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        for (int i = 0; i < headers.size(); i += 2) {
            request.header(headers.get(i), headers.get(i + 1));
        }
        try {
            var response = CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            return new Reply(response.statusCode(), response.body(), response.headers());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public long version(String model) {
        return get(model).ok().path("version").asLong();
    }

    /** The sum of a model's losses, if no example had a weight. */
    public double totalLoss(String model) {
        JsonNode view = get(model).ok();
        return view.path("logLoss").asDouble() * view.path("examples").asDouble();
    }

    /** Takes a snapshot, and returns its id. */
    public String snapshot(String model) {
        return post(model + "/snapshots", "").ok().path("id").asString();
    }

    /** Takes a snapshot of a model here, and uploads it to a model of {@code target}. */
    public void copy(String model, Http target, String name) {
        byte[] state = get(model + "/snapshots/" + snapshot(model)).bytes();
        target.send("PUT", name + "/state", "application/octet-stream", state).ok();
    }

    /** Undoes the events between two versions, and returns how many went. */
    public long undo(String model, long after, long through) {
        return post(model + "/undo", "{'afterVersion':%d,'throughVersion':%d}", after, through)
                .ok()
                .path("events")
                .asLong();
    }

    public String checksum(String model) {
        return get(model + "/checksum").ok().path("checksum").asString();
    }

    public String stateChecksum(String model) {
        return get(model + "/checksum").ok().path("stateChecksum").asString();
    }

    /** The value of the series that is written so, after {@code regretless_}, with single quotes. */
    public double metric(String series) {
        String start = "regretless_" + Rows.json(series) + " ";
        return get("/actuator/prometheus")
                .text()
                .lines()
                .filter(line -> line.startsWith(start))
                .mapToDouble(line -> Double.parseDouble(line.substring(start.length())))
                .findAny()
                .orElseThrow(() -> new AssertionError("there is no " + start));
    }

    /** Sends bytes as they are, and returns the status line. */
    public String raw(String request) throws IOException {
        try (var socket = new Socket(address.getHost(), address.getPort())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write(request.replace("\n", "\r\n").getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }
}
