package dev.regretless.service;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.replica.SnapshotId;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Takes and lists snapshots, and moves a model in or out as a snapshot. */
public final class SnapshotService {
    private final Engine engine;

    public SnapshotService(Engine engine) {
        this.engine = engine;
    }

    public SnapshotId take(LiveModel model) throws IOException {
        return model.snapshot();
    }

    /** Returns the kept snapshots, oldest first. */
    public List<SnapshotId> list(LiveModel model) throws IOException {
        return model.snapshots();
    }

    /** Opens a snapshot's bytes. The caller closes the stream. */
    public InputStream download(LiveModel model, String id) throws IOException {
        return model.download(id);
    }

    /** The size past which a transport should stop reading an upload, since the model could not fit in memory. */
    public long maxUploadBytes() {
        return engine.memoryBudget();
    }

    /** Creates or replaces a model from a snapshot, and returns whether it created one. */
    public boolean upload(String name, InputStream snapshot) throws IOException {
        return engine.upload(name, snapshot);
    }
}
