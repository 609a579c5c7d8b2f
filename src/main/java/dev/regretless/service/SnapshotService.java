package dev.regretless.service;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.engine.restore.SnapshotDownload;
import dev.regretless.log.replica.SnapshotId;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes and lists snapshots, and moves a model in or out as a snapshot. */
public final class SnapshotService {
    private final Engine engine;

    public SnapshotService(Engine engine) {
        this.engine = engine;
    }

    /**
     * A stored snapshot.
     *
     * @param keptUntil in epoch milliseconds, or null if thinning may remove it at any time
     */
    public record Kept(SnapshotId id, @Nullable Long keptUntil) {}

    public Kept take(LiveModel model) throws IOException {
        SnapshotId taken = model.keepSnapshot();
        return new Kept(taken, model.keptUntil().get(taken));
    }

    /** Returns the kept snapshots, oldest first. */
    public List<Kept> list(LiveModel model) throws IOException {
        Map<SnapshotId, Long> keptUntil = model.keptUntil();
        return model.snapshots().stream()
                .map(id -> new Kept(id, keptUntil.get(id)))
                .toList();
    }

    /**
     * Where a download goes. It is opened only once the snapshot has been found, so that a refusal can still be sent.
     */
    public interface Destination {
        OutputStream open() throws IOException;
    }

    /** Writes a snapshot out, with or without the rows of its pending impressions. */
    public void download(LiveModel model, String id, boolean withRows, Destination destination) throws IOException {
        try (SnapshotDownload snapshot = model.download(id, withRows)) {
            snapshot.writeTo(destination.open());
        }
    }

    /** The size past which a transport should stop reading an upload. */
    public long maxUploadBytes() {
        return engine.maxUploadBytes();
    }

    /** Replaces a model's learner and feature settings with those of a snapshot. */
    public void uploadLearner(LiveModel model, InputStream snapshot) throws IOException {

        model.restorer().uploadLearner(snapshot);
    }

    /** Creates or replaces a model from a snapshot, and returns whether it created one. */
    public boolean upload(String name, InputStream snapshot) throws IOException {
        return engine.upload(name, snapshot);
    }
}
