package dev.regretless.server.http;

import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.format.Json;
import dev.regretless.format.Text;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/** Reads request bodies whole, gzipped or not. The large ones that are held at one time share a bounded memory. */
@Component
final class Bodies {
    private static final int SMALL_BYTES = 1 << 17;
    private static final int MAX_DOCUMENT_BYTES = 1 << 20;
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** A body turns into several times its size on its way to the log. */
    private static final int SHARE_OF_HEAP = 32;

    private final Limits limits;
    private final int maxBytes;
    private final Semaphore room;

    /** A body's text, with no byte-order mark. Closing it gives its memory back. */
    record Body(byte[] bytes, Runnable release) implements AutoCloseable {
        @Override
        public void close() {
            release.run();
        }
    }

    Bodies(Limits limits) {
        this.limits = limits;
        this.maxBytes = Math.toIntExact(limits.body().toBytes());
        this.room = new Semaphore(
                (int) Math.min(
                        Integer.MAX_VALUE,
                        Math.max(maxBytes, Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP)),
                true);
    }

    Body read(HttpServletRequest request) throws IOException {
        return read(request, maxBytes);
    }

    /** A small JSON object, whatever its content type says. */
    Map<?, ?> document(HttpServletRequest request) throws IOException {
        try (Body body = read(request, Math.min(maxBytes, MAX_DOCUMENT_BYTES))) {
            return Json.object(body.bytes);
        }
    }

    private Body read(HttpServletRequest request, int limit) throws IOException {
        InputStream raw = new BoundedInput(request, limit, limits.bodyTime());
        long declared = request.getContentLengthLong();
        if (declared >= 0 && declared <= SMALL_BYTES) {
            byte[] bytes = new byte[(int) declared];
            raw.readNBytes(bytes, 0, bytes.length);
            if (Text.isPlain(bytes)) {
                return new Body(bytes, () -> {});
            }
            raw = new ByteArrayInputStream(bytes);
        }
        try (InputStream text = new Unzipped(raw, limit)) {
            return readText(text, limit);
        }
    }

    private Body readText(InputStream text, int limit) throws IOException {
        byte[] start = text.readNBytes(SMALL_BYTES);
        if (start.length < SMALL_BYTES) {
            return new Body(start, () -> {});
        }
        reserve(limit);
        int held = 0;
        try {
            byte[] bytes = new SequenceInputStream(new ByteArrayInputStream(start), text).readAllBytes();
            held = bytes.length;
            return new Body(bytes, () -> room.release(bytes.length));
        } finally {
            room.release(limit - held);
        }
    }

    private void reserve(int bytes) throws InterruptedIOException {
        try {
            if (!room.tryAcquire(bytes, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new Refusal(Reason.BUSY, "too many large bodies are being read at once");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
