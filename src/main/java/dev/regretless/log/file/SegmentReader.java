package dev.regretless.log.file;

import dev.regretless.log.Log;
import dev.regretless.state.BadStateException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.NavigableSet;

/**
 * Reads a {@link FileLog} from its segment files. Recovery and live learning both use it, so they see the same records.
 */
final class SegmentReader implements Log.Reader {
    private final FileLog log;
    private final Path directory;
    private final NavigableSet<Long> segments;
    private final long from;
    private Segment segment;
    private long offset = Segment.HEADER_BYTES;
    private long position;

    SegmentReader(FileLog log, Path directory, NavigableSet<Long> segments, long from) throws IOException {
        this.log = log;
        this.directory = directory;
        this.segments = segments;
        this.from = from;
        Long first = segments.floor(from);
        if (first == null || from > log.end()) {
            throw new BadStateException("there is a gap: record " + from + " is needed, and the log " + directory
                    + " holds " + log.start() + " up to " + log.end());
        }
        this.position = first;
        this.segment = open(first);
    }

    @Override
    public List<Log.Entry> next(Duration wait) throws IOException {
        while (log.await(Math.max(from, position), wait)) {
            if (offset > Segment.HEADER_BYTES && segments.contains(position)) {
                Segment next = open(position);
                segment.close();
                segment = next;
                offset = Segment.HEADER_BYTES;
            }
            Segment.Frame frame = segment.read(offset, position);
            if (frame == null) {
                throw new BadStateException(
                        segment.endsAt(offset)
                                ? "there is a gap: record " + position + " is missing after " + segment.path()
                                : segment.path() + " is damaged at byte " + offset);
            }
            int count = frame.entries().size();
            offset = frame.endOffset();
            position += count;
            if (position > from) {
                return frame.entries().subList((int) Math.max(0, count - (position - from)), count);
            }
        }
        return List.of();
    }

    private Segment open(long first) throws IOException {
        try {
            return Segment.open(directory, first, false);
        } catch (NoSuchFileException e) {
            throw new BadStateException("there is a gap: " + Segment.path(directory, first) + " is missing");
        }
    }

    @Override
    public long lag() {
        return log.end() - Math.max(from, position);
    }

    @Override
    public void wake() {
        log.wake();
    }

    @Override
    public void close() throws IOException {
        segment.close();
    }
}
