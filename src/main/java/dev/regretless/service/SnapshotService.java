package dev.regretless.service;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.engine.restore.SnapshotDownload;
import dev.regretless.replica.SnapshotId;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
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

    /** Creates or replaces a model from a snapshot, and returns whether it created one. */
    public boolean upload(String name, InputStream snapshot) throws IOException {
        return engine.upload(name, snapshot);
    }
}
