package dev.regretless.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.regretless.follow.http.RefusedCall;
import dev.regretless.follow.http.ServiceAddress;
import dev.regretless.follow.http.ServiceClient;
import dev.regretless.input.Reason;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.jr.ob.JSON;

/** The client's calls, in JSON. */
final class Calls {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    private final ServiceClient service;

    Calls(ServiceAddress service) {
        this.service = new ServiceClient(service);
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
        byte[] answer = service.send(
                new ServiceClient.Call("POST", "/v1/models" + path, "application/json", json, idempotencyKey),
                deadline);
        try {
            return requireNonNullElse(JSON.std.anyFrom(answer), Map.of());
        } catch (JacksonException e) {
            throw new IOException(service.address() + " did not answer with JSON", e);
        }
    }
}
