package dev.regretless.follow;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.Semaphore;

/**
 * The stream to which a full copy is written. After an undo every follower wants one at once, and together they could
 * take all processors from learning. So only a few copies are worked on at a time. A copy gives up its turn while it
 * waits, so a slow follower holds up no other.
 */
final class ThrottledCopyStream extends FilterOutputStream {
    private static final Semaphore TURNS =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 4), true);

    /** Work that may wait. */
    interface Waiting {
        void run() throws IOException;
    }

    /** Waits for a turn, which lasts until this is closed. */
    ThrottledCopyStream(OutputStream out) {
        super(out);
        TURNS.acquireUninterruptibly();
    }

    void withoutPermit(Waiting work) {
        TURNS.release();
        try {
            work.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            TURNS.acquireUninterruptibly();
        }
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
        withoutPermit(() -> out.write(bytes, from, length));
    }

    /** Leaves it to the stream's owner to flush and to close it. */
    @Override
    public void flush() {}

    @Override
    public void close() {
        TURNS.release();
    }
}
