package dev.regretless.log.file;

import dev.regretless.log.Log;
import dev.regretless.state.StateReader;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A log in segment files. Each {@link GroupCommit} is one frame. */
final class FileLog implements Log {
    private static final System.Logger LOG = System.getLogger(FileLog.class.getName());

    private final Path directory;
    private final long segmentBytes;
    private final ConcurrentSkipListSet<Long> segments;
    private final GroupCommit groups = new GroupCommit(this::commit);
    private final Object commits = new Object();
    private final Object progress = new Object();
    private Segment active;
    private long activeSize = Segment.HEADER_BYTES;
    private @Nullable IOException stopped;
    private volatile long end;

    FileLog(Path directory, long segmentBytes) throws IOException {
        this(directory, segmentBytes, true, note -> LOG.log(System.Logger.Level.WARNING, note));
    }

    static FileLog readOnly(Path directory, Consumer<String> notes) throws IOException {
        return new FileLog(directory, 0, false, notes);
    }

    private FileLog(Path directory, long segmentBytes, boolean writable, Consumer<String> notes) throws IOException {
        this.directory = directory;
        this.segmentBytes = segmentBytes;
        this.segments = new ConcurrentSkipListSet<>(Segment.list(directory));
        StateReader.require(!segments.isEmpty(), "the log " + directory + " is missing");
        this.active = Segment.open(directory, segments.last(), writable);
        try {
            long lastFrame = findEnd(notes);
            if (writable) {
                // The records just read are about to be served, but may exist only in the page cache. After a failed
                // fsync the kernel even marks their pages clean, so the last frame is written again before syncing.
                active.rewrite(lastFrame, activeSize);
                active.truncate(activeSize);
                active.sync();
                Durable.syncDirectory(directory);
            }
        } catch (IOException e) {
            active.close();
            throw e;
        }
    }

    /** Scans the active segment to find the end of the log, and returns the offset of its last frame. */
    private long findEnd(Consumer<String> notes) throws IOException {
        long position = segments.last();
        long lastFrame = activeSize;
        for (Segment.Frame frame; (frame = active.read(activeSize, position)) != null; ) {
            lastFrame = activeSize;
            activeSize = frame.endOffset();
            position += frame.entries().size();
        }
        end = position;
        if (!active.endsAt(activeSize)) {
            StateReader.require(!active.hasFrameAfter(activeSize), active.path() + " is damaged at byte " + activeSize);
            notes.accept("Cutting " + active.path() + " at byte " + activeSize + " of " + active.size()
                    + ", before record " + position
                    + ". After a crash, what goes is a write that was never acknowledged; otherwise it is damage.");
        }
        return lastFrame;
    }

    @Override
    public CompletableFuture<Void> append(byte[] record) {
        return groups.append(record);
    }

    private void commit(List<byte[]> records) throws IOException {
        synchronized (commits) {
            writeFrame(records);
        }
    }

    private void writeFrame(List<byte[]> records) throws IOException {
        if (activeSize >= segmentBytes) {
            seal();
        }
        requireRunning();
        long size;
        try {
            size = active.write(activeSize, end, records);
        } catch (IOException e) {
            // The likely cause is a full disk. After the partial frame is truncated, writes can resume once there is
            // room.
            orStop(() -> active.truncate(activeSize));
            throw new IOException("cannot write " + active.path() + ": " + e.getMessage(), e);
        }
        orStop(active::sync);
        activeSize = size;
        synchronized (progress) {
            end += records.size();
            progress.notifyAll();
        }
    }

    @Override
    public void seal() throws IOException {
        synchronized (commits) {
            requireRunning();
            if (activeSize == Segment.HEADER_BYTES) {
                return;
            }
            try {
                Segment.create(directory, end);
                Segment next = Segment.open(directory, end, true);
                active.close();
                active = next;
            } catch (IOException e) {
                // If the new segment already exists, appending to the old one would give two records the same position.
                if (Files.exists(Segment.path(directory, end))) {
                    stop(e);
                }
                throw e;
            }
            activeSize = Segment.HEADER_BYTES;
            segments.add(end);
        }
    }

    private interface DiskAction {
        void run() throws IOException;
    }

    /**
     * Runs the action, and stops all further writes if it fails. After a failed fsync the kernel may have dropped the
     * dirty pages, and a retry would falsely report success.
     */
    private void orStop(DiskAction action) throws IOException {
        try {
            action.run();
        } catch (IOException e) {
            stop(e);
            requireRunning();
        }
    }

    private void stop(IOException cause) {
        stopped = new IOException(
                "writes have stopped, because syncing " + active.path() + " failed (" + cause.getMessage()
                        + "); mend the disk and restart the service",
                cause);
        LOG.log(System.Logger.Level.ERROR, stopped.getMessage());
    }

    private void requireRunning() throws IOException {
        if (stopped != null) {
            throw stopped;
        }
    }

    @Override
    public Reader read(long from) throws IOException {
        return new SegmentReader(this, directory, segments, from);
    }

    /** Waits up to {@code wait} for the record at the position to become durable, and returns whether it is. */
    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    boolean await(long position, Duration wait) throws InterruptedIOException {
        synchronized (progress) {
            try {
                if (end <= position) {
                    TimeUnit.NANOSECONDS.timedWait(progress, wait.toNanos());
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
            return end > position;
        }
    }

    void wake() {
        synchronized (progress) {
            progress.notifyAll();
        }
    }

    @Override
    public long start() {
        return segments.first();
    }

    @Override
    public long end() {
        return end;
    }

    @Override
    public void dropBefore(long position) throws IOException {
        Long needed = segments.floor(position);
        for (long first : needed == null ? List.<Long>of() : List.copyOf(segments.headSet(needed))) {
            Files.deleteIfExists(Segment.path(directory, first));
            segments.remove(first);
            // A power cut could otherwise bring this segment back without the next, and leave a gap in the log.
            Durable.syncDirectory(directory);
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (commits) {
            stopped = new IOException("the log is closed");
            active.close();
        }
    }
}
