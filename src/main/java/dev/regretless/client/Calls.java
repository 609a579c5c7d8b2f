package dev.regretless.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.regretless.follow.RefusedCall;
import dev.regretless.follow.ServiceAddress;
import dev.regretless.input.Reason;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.jr.ob.JSON;

/** Posts JSON to a service. */
final class Calls {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    private final ServiceAddress service;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(3))
            .build();

    Calls(ServiceAddress service) {
        this.service = service;
    }

    static byte[] object(Consumer<JsonGenerator> members) {
        var bytes = new ByteArrayOutputStream(512);
        try (JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
            members.accept(json.writeStartObject());
            json.writeEndObject();
        }
        return bytes.toByteArray();
    }

    /** Returns a member that an answer must have. */
    static <T> T member(@Nullable Object object, String name, Class<T> type) throws IOException {
        if (object instanceof Map<?, ?> members && type.isInstance(members.get(name))) {
            return type.cast(requireNonNull(members.get(name)));
        }
        throw new IOException("the answer has no '" + name
                + "', so it is not from a Regretless service of this release or a later one");
    }

    /** Whether the request's own content was refused, so that sending it again is of no use. */
    static boolean isInvalid(RefusedCall refusal) {
        return (refusal.status() == Reason.INVALID.status() && refusal.isFromService())
                || refusal.status() == Reason.TOO_LARGE.status();
    }

    /** Whether a call that failed so has certainly changed nothing. */
    static boolean changedNothing(IOException failure) {
        return failure instanceof RefusedCall refusal
                ? refusal.status() < Reason.INTERNAL_ERROR.status()
                : failure.getCause() instanceof ConnectException
                        || failure.getCause() instanceof HttpConnectTimeoutException;
    }

    /**
     * Returns the answer as maps and lists.
     *
     * @param path under {@code /v1/models}
     * @param deadline the {@link System#nanoTime} by which the whole answer must have come
     */
    Object post(String path, byte[] json, @Nullable String idempotencyKey, long deadline) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(service.models(path))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(json));
        service.headers().forEach(request::header);
        if (idempotencyKey != null) {
            request.header("Idempotency-Key", idempotencyKey);
        }
        HttpResponse<byte[]> answer =
                finish(http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()), deadline);
        if (answer.statusCode() != HttpURLConnection.HTTP_OK) {
            throw new RefusedCall(service, answer.statusCode(), answer.body());
        }
        try {
            return requireNonNullElse(JSON.std.anyFrom(answer.body()), Map.of());
        } catch (JacksonException e) {
            throw new IOException(service + " did not answer with JSON", e);
        }
    }

    private <T> T finish(CompletableFuture<T> call, long deadline) throws IOException {
        try {
            return call.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw new IOException("cannot reach " + service + ": " + e.getCause(), e.getCause());
        } catch (TimeoutException e) {
            throw new IOException(service + " did not answer in time", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("the call to " + service + " was interrupted", e);
        } finally {
            call.cancel(true);
        }
    }
}
