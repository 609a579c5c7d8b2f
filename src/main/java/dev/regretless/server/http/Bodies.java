package dev.regretless.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.format.json.Json;
import dev.regretless.format.text.Compression;
import dev.regretless.format.text.Text;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;

/**
 * Gives routes the bodies that have arrived, and unpacks those that are compressed. Large bodies share a bounded amount
 * of memory.
 */
@Component
public final class Bodies {
    private static final int SMALL_BYTES = 1 << 17;
    private static final int MAX_DOCUMENT_BYTES = 1 << 20;
    private static final Duration MAX_WAIT_FOR_MEMORY = Duration.ofSeconds(5);

    /** Large bodies may hold 1/32 of the heap, since each needs several times its size on its way to the log. */
    private static final int HEAP_DIVISOR = 32;

    /** A tiny body in one of these can ask for many megabytes to be unpacked in, so one is unpacked at a time. */
    private static final Set<Compression> LARGE_WINDOWS =
            EnumSet.of(Compression.BZIP2, Compression.XZ, Compression.ZSTD);

    private final Semaphore windows = new Semaphore(1, true);

    private final int maxBytes;
    private final Semaphore freeBytes;

    /** A body's bytes, which for JSON have no byte-order mark. Closing it releases its share of the memory. */
    public record Body(byte[] bytes, Runnable release) implements AutoCloseable {
        @Override
        public void close() {
            release.run();
        }
    }

    Bodies(Limits limits) {
        this.maxBytes = Math.toIntExact(limits.body().toBytes());
        this.freeBytes = new Semaphore(
                (int) Math.min(
                        Integer.MAX_VALUE,
                        Math.max(maxBytes, Runtime.getRuntime().maxMemory() / HEAP_DIVISOR)),
                true);
    }

    public Body read(HttpServletRequest request) throws IOException {
        return read(request, maxBytes, RowQuery.isFile(request));
    }

    /** Reads a small JSON object, whatever the content type says. */
    public Map<?, ?> document(HttpServletRequest request) throws IOException {
        try (Body body = read(request, Math.min(maxBytes, MAX_DOCUMENT_BYTES), false)) {
            return Json.object(body.bytes);
        }
    }

    private Body read(HttpServletRequest request, int limit, boolean isFile) throws IOException {
        Spool spool = Spool.of(request);
        byte[] whole = spool == null ? null : spool.array(limit);
        if (whole != null && request.getHeader(HttpHeaders.CONTENT_ENCODING) == null && Text.isPlain(whole)) {
            return new Body(whole, () -> {});
        }
        InputStream sent = Spool.open(request, limit);
        boolean deflated = "deflate".equalsIgnoreCase(request.getHeader(HttpHeaders.CONTENT_ENCODING));
        var buffered = new BufferedInputStream(deflated ? Compression.inflated(sent) : sent);
        buffered.mark(Compression.HEAD_BYTES);
        boolean needsWindow = LARGE_WINDOWS.contains(Compression.of(buffered.readNBytes(Compression.HEAD_BYTES)));
        buffered.reset();
        if (needsWindow) {
            acquire(windows, 1);
        }
        try (InputStream text = new DecompressedInput(buffered, limit)) {
            return readText(isFile ? text : Text.decode(text, UTF_8), limit);
        } finally {
            windows.release(needsWindow ? 1 : 0);
        }
    }

    private Body readText(InputStream text, int limit) throws IOException {
        byte[] start = text.readNBytes(SMALL_BYTES);
        if (start.length < SMALL_BYTES) {
            return new Body(start, () -> {});
        }
        // The final size is not known yet, so the largest is reserved and the excess is released afterwards.
        acquire(freeBytes, limit);
        int held = 0;
        try {
            byte[] bytes = new SequenceInputStream(new ByteArrayInputStream(start), text).readAllBytes();
            held = bytes.length;
            return new Body(bytes, () -> freeBytes.release(bytes.length));
        } finally {
            freeBytes.release(limit - held);
        }
    }

    private static void acquire(Semaphore free, int permits) throws InterruptedIOException {
        try {
            if (!free.tryAcquire(permits, MAX_WAIT_FOR_MEMORY.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new Refusal(Reason.BUSY, "too many large bodies are being read at once");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
