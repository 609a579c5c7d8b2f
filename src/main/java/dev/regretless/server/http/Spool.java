package dev.regretless.server.http;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Holds a request's body while it arrives. It is in the heap while it is small and there is room, and otherwise in a
 * temporary file, so a sender never waits for room and never makes another wait. A body that cannot be kept becomes a
 * refusal, which is thrown when a route asks for it.
 */
public final class Spool implements AutoCloseable {
    static final String CUT_SHORT = "the body stopped before its end";

    private static final String ATTRIBUTE = Spool.class.getName();
    private static final int MAX_HEAP_BYTES = 1 << 20;

    /** A body of up to this size takes no room unless it has to be waited for, since threads bound the others. */
    private static final int SMALL_BYTES = 1 << 17;

    private static final long HEAP_ROOM_BYTES = Runtime.getRuntime().maxMemory() / 64;
    private static final long MIN_DISK_BYTES = 2L << 30;
    private static final int FILE_BUFFER_BYTES = 1 << 13;

    private final Room room;
    private final long limit;
    private final long declared;

    /** The body so far, or what is on its way to the file. */
    private byte[] bytes = new byte[0];

    private @Nullable FileChannel file;
    private @Nullable RuntimeException refusal;
    private boolean waited;
    private long size;
    private long heapTaken;
    private long diskTaken;

    /** What the bodies of one kind have taken together. */
    public static final class Room {
        private final AtomicLong heap = new AtomicLong();
        private final AtomicLong disk = new AtomicLong();
    }

    /** Makes the request's spool. */
    public Spool(HttpServletRequest request, long limit, Room room) {
        this.room = room;
        this.limit = limit;
        this.declared = request.getContentLengthLong();
        this.refusal = declared > limit ? tooLarge(limit) : null;
        request.setAttribute(ATTRIBUTE, this);
    }

    /** Returns null if the request has no body. */
    public static @Nullable Spool of(HttpServletRequest request) {
        return (Spool) request.getAttribute(ATTRIBUTE);
    }

    /** Returns a request's body, which may be empty. */
    public static InputStream open(HttpServletRequest request, long limit) throws IOException {
        Spool spool = of(request);
        return spool == null ? InputStream.nullInputStream() : spool.open(limit);
    }

    /** Returns a request's body for reading from any place. It is closed with the request. */
    public static SeekableByteChannel channel(HttpServletRequest request) throws IOException {
        Spool spool = of(request);
        FileChannel stored = spool == null ? null : spool.file;
        return stored != null
                ? stored
                : new SeekableInMemoryByteChannel(open(request, Long.MAX_VALUE).readAllBytes());
    }

    static InvalidInputException tooLarge(long limit) {
        return InvalidInputException.tooLarge("the body is larger than the limit, " + limit + " bytes");
    }

    public synchronized boolean isRefused() {
        return refusal != null;
    }

    /**
     * Takes in what one read of the stream gives, and returns what that read does.
     *
     * @throws IOException only if the stream does
     */
    public synchronized int readFrom(InputStream in) throws IOException {
        makeRoom();
        int at = file == null && refusal == null ? (int) size : 0;
        int read = in.read(bytes, at, bytes.length - at);
        size += Math.max(0, read);
        if (size > limit) {
            refuse(tooLarge(limit));
        } else if (read > 0 && file != null) {
            store(read);
        }
        return read;
    }

    private void makeRoom() {
        if (file == null && refusal == null && size == bytes.length) {
            long doubled = Math.max(FILE_BUFFER_BYTES, 2 * size);
            long wanted = declared <= size ? doubled : waited ? Math.min(declared, doubled) : declared;
            if ((wanted == declared && declared <= SMALL_BYTES && !waited) || keepInHeap(wanted)) {
                bytes = Arrays.copyOf(bytes, (int) wanted);
            }
        }
        if (bytes.length == 0) {
            bytes = new byte[FILE_BUFFER_BYTES];
        }
    }

    /** Says that the rest of the body has to be waited for. From now on it has room only for about what has come. */
    public synchronized void expectWait() {
        waited = true;
        if (file == null && refusal == null && keepInHeap(size)) {
            bytes = Arrays.copyOf(bytes, (int) size);
        }
    }

    /** Takes room for an array of that length, or else moves the body to a file and returns false. */
    private boolean keepInHeap(long length) {
        if (length <= MAX_HEAP_BYTES && take(room.heap, length - heapTaken, HEAP_ROOM_BYTES)) {
            heapTaken = length;
            return true;
        }
        store((int) size);
        leaveHeap();
        return false;
    }

    private void store(int count) {
        if (!take(room.disk, count, Math.max(limit, MIN_DISK_BYTES))) {
            refuse(new Refusal(Reason.BUSY, "too many large bodies are being read at once"));
            return;
        }
        diskTaken += count;
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile("body", null),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            Channels.newOutputStream(file).write(bytes, 0, count);
        } catch (IOException e) {
            refuse(new Refusal(Reason.UNAVAILABLE, "the temporary directory cannot hold the body: " + e));
        }
    }

    private static boolean take(AtomicLong taken, long count, long most) {
        return taken.getAndUpdate(had -> had + count <= most ? had + count : had) + count <= most;
    }

    private void leaveHeap() {
        room.heap.addAndGet(-heapTaken);
        heapTaken = 0;
        bytes = new byte[0];
    }

    /** Says that the sender has gone. */
    public void breakOff() {
        refuse(new Refusal(Reason.INPUT_TIMEOUT, CUT_SHORT));
    }

    /** Drops what it holds, and all that is read from now on. The first reason stands. */
    public synchronized void refuse(RuntimeException reason) {
        refusal = refusal == null ? reason : refusal;
        leaveHeap();
        room.disk.addAndGet(-diskTaken);
        diskTaken = 0;
        FileChannel open = file;
        file = null;
        IOUtils.closeQuietly(open);
    }

    /** Returns the whole body without a copy, or null unless it is held so and within the limit. */
    synchronized byte @Nullable [] array(long most) {
        return file == null && refusal == null && size == bytes.length && size <= most ? bytes : null;
    }

    private synchronized InputStream open(long most) throws IOException {
        if (refusal != null) {
            throw refusal;
        } else if (size > most) {
            throw tooLarge(most);
        }
        return file == null
                ? new ByteArrayInputStream(bytes, 0, (int) size)
                : Channels.newInputStream(file.position(0));
    }

    @Override
    public void close() {
        breakOff();
    }
}
