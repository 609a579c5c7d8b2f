package dev.regretless.follow.http;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Calls one service over HTTP, once for each call. Any thread may use it. */
public final class ServiceClient {
    private static final Duration CONNECT = Duration.ofSeconds(3);

    /** Longer than a service waits for its log or for a snapshot before it refuses, by default. */
    private static final Duration SILENCE = Duration.ofSeconds(15);

    private static final int MAX_ERROR_BYTES = 1 << 16;

    private final ServiceAddress address;

    /** It is made at its first use, since it starts a thread that {@link #open} does not need. */
    private @Nullable HttpClient http;

    /**
     * A call whose answer is small enough to be held whole.
     *
     * @param path from the service's root
     */
    public record Call(
            String method,
            String path,
            String contentType,
            byte[] body,
            @Nullable String idempotencyKey) {}

    public ServiceClient(ServiceAddress address) {
        this.address = address;
    }

    public ServiceAddress address() {
        return address;
    }

    /**
     * Returns the body of a successful answer.
     *
     * @param deadline the {@link System#nanoTime} by which the whole answer must have come
     * @throws RefusedCall for any other answer
     */
    public byte[] send(Call call, long deadline) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(address.resolve(call.path))
                .header("Content-Type", call.contentType)
                .method(call.method, HttpRequest.BodyPublishers.ofByteArray(call.body));
        address.headers().forEach(request::header);
        if (call.idempotencyKey != null) {
            request.header("Idempotency-Key", call.idempotencyKey);
        }
        HttpResponse<byte[]> answer = exchange(request, deadline);
        if (answer.statusCode() >= HttpURLConnection.HTTP_MULT_CHOICE) {
            throw new RefusedCall(address, answer.statusCode(), answer.body());
        }
        return answer.body();
    }

    private synchronized HttpClient http() {
        if (http == null) {
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(CONNECT)
                    .build();
        }
        return http;
    }

    /** The JDK finishes an asynchronous call in the common pool, which is the caller's and may be busy. */
    private HttpResponse<byte[]> exchange(HttpRequest.Builder request, long deadline) throws IOException {
        try {
            request.timeout(Duration.ofNanos(Math.max(1, deadline - System.nanoTime())));
            return http().send(request.build(), head -> new TimedBody(deadline));
        } catch (IOException e) {
            boolean late = deadline - System.nanoTime() <= 0
                    || (e instanceof HttpTimeoutException && !(e instanceof HttpConnectTimeoutException));
            throw late ? new IOException(address + " did not answer in time", e) : unreachable(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("the call to " + address + " was interrupted", e);
        }
    }

    /**
     * Opens the answer to a GET that may be large and slow, and fails only if it falls silent. This takes {@link
     * HttpURLConnection}, because the JDK's newer client cannot time out a body that stalls halfway.
     */
    public InputStream open(String path) throws IOException {
        var call = (HttpURLConnection) address.resolve(path).toURL().openConnection();
        call.setConnectTimeout((int) CONNECT.toMillis());
        call.setReadTimeout((int) SILENCE.toMillis());
        call.setInstanceFollowRedirects(false);
        call.setUseCaches(false);
        call.setRequestProperty("Accept", "*/*");
        address.headers().forEach(call::setRequestProperty);
        int status;
        try {
            status = call.getResponseCode();
        } catch (IOException e) {
            throw unreachable(e);
        }
        if (status != HttpURLConnection.HTTP_OK) {
            try (InputStream error = requireNonNullElse(call.getErrorStream(), InputStream.nullInputStream())) {
                throw new RefusedCall(address, status, error.readNBytes(MAX_ERROR_BYTES));
            }
        }
        return call.getInputStream();
    }

    private IOException unreachable(Throwable cause) {
        String reason = cause instanceof ConnectException && cause.getMessage() == null
                ? "nothing listens there"
                : cause.toString();
        return new IOException("cannot reach " + address + ": " + reason, cause);
    }
}
