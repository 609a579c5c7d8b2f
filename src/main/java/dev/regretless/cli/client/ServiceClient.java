package dev.regretless.cli.client;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.input.InvalidInputException;
import dev.regretless.server.filter.Keys;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Calls a service. Calls under {@code /v1/models} are tried again when the service asks for that or cannot be reached.
 */
public final class ServiceClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final int TRIES = 30;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(5))
            .build();
    private final JsonMapper mapper = new JsonMapper();
    private final String address;
    private final Optional<String> key;
    private boolean reached;

    public ServiceClient(URI address, Optional<String> key) {
        this.address = address.toString().replaceFirst("/+$", "");
        this.key = key;
    }

    /** Calls with the key in the environment. */
    public static ServiceClient of(URI address) {
        if (address.getHost() == null || !List.of("http", "https").contains(String.valueOf(address.getScheme()))) {
            throw new InvalidInputException("--server must be a URL such as http://localhost:8080");
        }
        return new ServiceClient(address, Keys.own());
    }

    public String address() {
        return address;
    }

    public JsonNode get(String path) throws IOException, InterruptedException {
        return send("GET", path, "application/json", "");
    }

    public JsonNode send(String method, String path, Object document) throws IOException, InterruptedException {
        return send(method, path, "application/json", mapper.writeValueAsString(document));
    }

    /** Every try carries the same {@code Idempotency-Key}, so none is applied twice. */
    public JsonNode send(String method, String path, String type, String body)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = request(method, "/v1/models/" + path, type, body)
                .timeout(TIMEOUT)
                .header("Idempotency-Key", UUID.randomUUID().toString());
        for (int tries = 1; ; tries++) {
            Optional<HttpResponse<String>> response = attempt(request.build(), tries == TRIES);
            int status = response.map(HttpResponse::statusCode).orElse(503);
            if ((status != 429 && status != 503) || tries == TRIES) {
                return read(response.orElseThrow());
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }

    /** Makes one try, at a path from the service's root. */
    JsonNode sendOnce(String method, String path, String json, Duration timeout)
            throws IOException, InterruptedException {
        HttpRequest request =
                request(method, path, "application/json", json).timeout(timeout).build();
        return read(attempt(request, true).orElseThrow());
    }

    private HttpRequest.Builder request(String method, String path, String type, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address + path))
                .header("Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        key.ifPresent(secret -> request.header("Authorization", "Bearer " + secret));
        return request;
    }

    /** A service that has never answered is taken to be a wrong address, and is not waited for. */
    private Optional<HttpResponse<String>> attempt(HttpRequest request, boolean last)
            throws IOException, InterruptedException {
        try {
            HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
            reached = true;
            return Optional.of(response);
        } catch (IOException e) {
            if (last || !reached) {
                throw new IOException(
                        "cannot reach " + address + ": " + requireNonNullElse(e.getMessage(), "nothing listens there"),
                        e);
            }
            return Optional.empty();
        }
    }

    private JsonNode read(HttpResponse<String> response) throws IOException {
        try {
            JsonNode answer = mapper.readTree(response.body());
            if (response.statusCode() >= 300) {
                throw new IOException(address + " answered " + response.statusCode() + ": "
                        + answer.path("detail").asString(""));
            }
            return answer;
        } catch (JacksonException e) {
            throw new IOException(address + " answered " + response.statusCode() + ", and not in JSON", e);
        }
    }
}
