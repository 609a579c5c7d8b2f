package dev.regretless.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.follow.http.RefusedCall;
import dev.regretless.follow.http.ServiceAddress;
import dev.regretless.follow.http.ServiceClient;
import dev.regretless.input.Reason;
import dev.regretless.server.filter.Keys;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The command line's calls. Those under {@code /v1/models} are tried again when the service asks for that, or cannot be
 * reached after it has been.
 */
public final class PatientCalls {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final int TRIES = 30;
    private static final String JSON = "application/json";

    private final JsonMapper mapper = new JsonMapper();
    private final ServiceClient service;

    /** A service that has never answered is taken to be a wrong address, and is not waited for. */
    private boolean reached;

    public PatientCalls(URI address, Optional<String> key) {
        this.service = new ServiceClient(ServiceAddress.of(address, key.orElse(null)));
    }

    /** Calls with the key in the environment. */
    public static PatientCalls of(URI address) {
        return new PatientCalls(address, Keys.own());
    }

    public String address() {
        return service.address().root();
    }

    public JsonNode get(String path) throws IOException, InterruptedException {
        return send("GET", path, JSON, "");
    }

    public JsonNode send(String method, String path, Object document) throws IOException, InterruptedException {
        return send(method, path, JSON, mapper.writeValueAsString(document));
    }

    /** Every try carries the same {@code Idempotency-Key}, so none is applied twice. */
    public JsonNode send(String method, String path, String type, String body)
            throws IOException, InterruptedException {
        var call = new ServiceClient.Call(
                method,
                "/v1/models/" + path,
                type,
                body.getBytes(UTF_8),
                UUID.randomUUID().toString());
        for (int tries = 1; ; tries++) {
            try {
                byte[] answer = service.send(call, System.nanoTime() + TIMEOUT.toNanos());
                reached = true;
                return parse(answer);
            } catch (RefusedCall refusal) {
                reached = true;
                if (tries == TRIES
                        || (refusal.status() != Reason.BUSY.status()
                                && refusal.status() != Reason.UNAVAILABLE.status())) {
                    throw refusal;
                }
            } catch (IOException e) {
                if (tries == TRIES || !reached || e.getCause() instanceof JacksonException) {
                    throw e;
                }
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }

    /** Makes one try, at a path from the service's root. */
    JsonNode sendOnce(String method, String path, String json, Duration timeout) throws IOException {
        return parse(service.send(
                new ServiceClient.Call(method, path, JSON, json.getBytes(UTF_8), null),
                System.nanoTime() + timeout.toNanos()));
    }

    private JsonNode parse(byte[] answer) throws IOException {
        try {
            return mapper.readTree(answer);
        } catch (JacksonException e) {
            throw new IOException(address() + " did not answer with JSON", e);
        }
    }
}
