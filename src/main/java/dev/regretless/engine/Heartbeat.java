package dev.regretless.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.log.SnapshotStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells a pod that has lost touch with the log whether it is alone in that. Pods do not know of each other, so those
 * that are in touch keep changing one small object in the snapshot store. A pod that is not, and sees it change, has a
 * better peer. When the log is down for all, the object stays as it is, and every pod goes on serving. No clocks are
 * compared. One thread calls {@link #beat}.
 */
final class Heartbeat {
    private static final System.Logger LOG = System.getLogger(Heartbeat.class.getName());
    private static final String NAME = "heartbeat";

    private final SnapshotStore store;
    private final Duration patience;
    private long nextWrite = System.nanoTime();
    private @Nullable String seen;

    private volatile long cutOffUntil = System.nanoTime();

    /** Takes how long a pod may be out of touch before it looks for a better one. */
    Heartbeat(SnapshotStore store, Duration patience) {
        this.store = store;
        this.patience = patience;
    }

    /** It ends by itself when no peer is heard of, even if the store hangs. */
    boolean isCutOff() {
        return cutOffUntil - System.nanoTime() > 0;
    }

    /** Takes the longest that any of this pod's logs has been out of touch, and whether none is still loading. */
    void beat(Duration outOfTouch, boolean loaded) throws IOException {
        if (outOfTouch.compareTo(patience) > 0) {
            listen();
            return;
        }
        seen = null;
        cutOffUntil = System.nanoTime();
        // Writing stops well before listening starts, so that a last write is not taken for a sign of life.
        if (loaded && outOfTouch.compareTo(patience.dividedBy(2)) < 0 && System.nanoTime() - nextWrite >= 0) {
            nextWrite = System.nanoTime() + patience.toNanos() / 2;
            write();
        }
    }

    private void write() throws IOException {
        Path file = store.stage();
        try {
            store.commit(
                    Catalog.STREAM,
                    NAME,
                    Files.writeString(file, UUID.randomUUID().toString()));
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private void listen() throws IOException {
        String before = seen;
        try (InputStream beat = store.open(Catalog.STREAM, NAME)) {
            seen = new String(beat.readAllBytes(), UTF_8);
        } catch (NoSuchFileException noneYet) {
            seen = "";
        }
        if (before != null && !before.equals(seen)) {
            if (!isCutOff()) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "Turning unready: this pod is cut off from Kafka, and another is not");
            }
            cutOffUntil = System.nanoTime() + 2 * patience.toNanos();
        }
    }
}
