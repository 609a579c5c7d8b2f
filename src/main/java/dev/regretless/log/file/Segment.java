package dev.regretless.log.file;

import dev.regretless.log.Log;
import dev.regretless.state.StateReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One file of a log, named after its first position. It holds a header, frames and an end mark. Each new frame
 * overwrites the mark, so a missing mark reveals a truncated file.
 *
 * <p>A frame is one group commit: {@code [magic, length, first position, body CRC, header CRC]} and a body of
 * length-prefixed records. A frame is written only after the previous one is synced. So a bad frame that is followed by
 * a good one is corruption, and a bad last frame may be a write that a crash tore. The header's CRC also covers the
 * frame's offset in the file, so a copy of a frame inside a record cannot be mistaken for a real one.
 */
final class Segment implements Closeable {
    static final int HEADER_BYTES = 8;

    private static final int MAGIC = 0x52474c47; // "RGLG"
    private static final int FORMAT = 1;
    private static final int FRAME_MAGIC = 0xf7a3e5c1;
    private static final int FRAME_HEADER_BYTES = 24;
    private static final int END_MARK = 0x2e454e44; // ".END"
    private static final Pattern NAME = Pattern.compile("\\d{19}\\.log");
    private static final int SEARCH_BYTES = 1 << 16;

    private final Path path;
    private final FileChannel file;

    /** A frame's records, and the offset just after it. */
    record Frame(List<Log.Entry> entries, long endOffset) {}

    private Segment(Path path, FileChannel file) {
        this.path = path;
        this.file = file;
    }

    static Path path(Path directory, long first) {
        return directory.resolve(String.format(Locale.ROOT, "%019d.log", first));
    }

    /** The first position of each segment, in order. */
    static List<Long> list(Path directory) throws IOException {
        return Durable.names(directory).stream()
                .filter(NAME.asMatchPredicate())
                .map(name -> Long.valueOf(name.substring(0, name.indexOf('.'))))
                .toList();
    }

    static void create(Path directory, long first) throws IOException {
        Path unfinished = directory.resolve("next.tmp");
        // After a crash during a rename, this name may still be a hard link to a live segment.
        Files.deleteIfExists(unfinished);
        Files.write(
                unfinished,
                ByteBuffer.allocate(HEADER_BYTES + Integer.BYTES)
                        .putInt(MAGIC)
                        .putInt(FORMAT)
                        .putInt(END_MARK)
                        .array());
        Durable.publish(unfinished, path(directory, first));
    }

    static Segment open(Path directory, long first, boolean writable) throws IOException {
        Path path = path(directory, first);
        Set<StandardOpenOption> mode =
                writable ? Set.of(StandardOpenOption.READ, StandardOpenOption.WRITE) : Set.of(StandardOpenOption.READ);
        var segment = new Segment(path, FileChannel.open(path, mode));
        try {
            ByteBuffer header = segment.readAt(0, HEADER_BYTES);
            StateReader.require(
                    header.remaining() == HEADER_BYTES && header.getInt() == MAGIC, path + " is not a log segment");
            int format = header.getInt();
            StateReader.require(
                    format == FORMAT, path + " has format " + format + " and this release reads format " + FORMAT);
            return segment;
        } catch (IOException e) {
            segment.close();
            throw e;
        }
    }

    Path path() {
        return path;
    }

    long size() throws IOException {
        return file.size();
    }

    /** Writes a frame, not yet synced, and returns the offset after it. */
    long write(long offset, long first, List<byte[]> records) throws IOException {
        int length = records.stream()
                .mapToInt(record -> Integer.BYTES + record.length)
                .sum();
        ByteBuffer frame =
                ByteBuffer.allocate(FRAME_HEADER_BYTES + length + Integer.BYTES).position(FRAME_HEADER_BYTES);
        records.forEach(record -> frame.putInt(record.length).put(record));
        frame.putInt(END_MARK)
                .clear()
                .putInt(FRAME_MAGIC)
                .putInt(length)
                .putLong(first)
                .putInt(crc(frame.slice(FRAME_HEADER_BYTES, length)));
        frame.putInt(headerCrc(frame, offset));
        writeAt(offset, frame);
        return offset + FRAME_HEADER_BYTES + length;
    }

    /** Writes in small pieces, because the JDK copies each write to a native buffer that the thread then caches. */
    private void writeAt(long offset, ByteBuffer bytes) throws IOException {
        for (int at = 0; at < bytes.capacity(); ) {
            at += file.write(bytes.clear().slice(at, Math.min(bytes.capacity() - at, 4 * SEARCH_BYTES)), offset + at);
        }
    }

    void sync() throws IOException {
        file.force(false);
    }

    void rewrite(long from, long to) throws IOException {
        writeAt(from, readAt(from, Math.toIntExact(to - from)));
    }

    /** Makes the file end at the offset. */
    void truncate(long offset) throws IOException {
        file.truncate(offset + Integer.BYTES);
        writeAt(offset, ByteBuffer.allocate(Integer.BYTES).putInt(END_MARK));
    }

    boolean endsAt(long offset) throws IOException {
        return size() == offset + Integer.BYTES && readAt(offset, Integer.BYTES).getInt() == END_MARK;
    }

    /** Returns the frame at the offset, or null unless it is complete, valid and starts at position {@code first}. */
    @Nullable
    Frame read(long offset, long first) throws IOException {
        ByteBuffer header = readAt(offset, FRAME_HEADER_BYTES);
        if (!isHeader(header, offset) || header.getLong(8) != first) {
            return null;
        }
        int length = header.getInt(4);
        ByteBuffer body = readAt(offset + FRAME_HEADER_BYTES, length);
        if (body.remaining() < length || crc(body.duplicate()) != header.getInt(16)) {
            return null;
        }
        var entries = new ArrayList<Log.Entry>();
        while (body.hasRemaining()) {
            int size = body.getInt();
            entries.add(new Log.Entry(first + entries.size(), body.slice(body.position(), size)));
            body.position(body.position() + size);
        }
        return new Frame(entries, offset + FRAME_HEADER_BYTES + length);
    }

    /** Whether a later frame was begun anywhere after the offset. */
    boolean hasFrameAfter(long offset) throws IOException {
        for (long from = offset + 1; from < size(); from += SEARCH_BYTES) {
            ByteBuffer part = readAt(from, SEARCH_BYTES + FRAME_HEADER_BYTES);
            for (int at = 0; at + FRAME_HEADER_BYTES <= part.limit(); at++) {
                if (part.getInt(at) == FRAME_MAGIC && isHeader(part.slice(at, FRAME_HEADER_BYTES), from + at)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isHeader(ByteBuffer header, long offset) {
        return header.limit() == FRAME_HEADER_BYTES
                && header.getInt(20) == headerCrc(header, offset)
                && header.getInt(4) > 0;
    }

    private static int headerCrc(ByteBuffer header, long offset) {
        return crc(
                ByteBuffer.allocate(28).put(header.slice(0, 20)).putLong(offset).flip());
    }

    private static int crc(ByteBuffer bytes) {
        var crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    /** Up to {@code length} bytes, fewer at the end of the file. */
    private ByteBuffer readAt(long offset, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        for (int count = 0; count >= 0 && bytes.position() < length; ) {
            bytes.limit(Math.min(length, bytes.position() + 4 * SEARCH_BYTES));
            count = file.read(bytes, offset + bytes.position());
        }
        return bytes.flip();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
