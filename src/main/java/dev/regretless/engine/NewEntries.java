package dev.regretless.engine;

import dev.regretless.engine.restore.SnapshotFile;
import dev.regretless.engine.restore.Upload;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.log.replica.StreamSnapshots;
import dev.regretless.model.CatalogEntry;
import dev.regretless.model.Model;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.FormatLevel;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Map;

/** Makes the catalog's entries for models that are about to be created. */
record NewEntries(EngineContext context) {
    CatalogEntry empty(String name, ModelSettings settings) {
        return entry(name, settings, false);
    }

    /** Stores an uploaded model as the first snapshot of its entry. */
    CatalogEntry seeded(String name, Upload upload) throws IOException {
        MemoryBudget budget = context.budget();
        Upload.Loaded loaded =
                upload.load(false, (settings, learnerOnly) -> budget.reserveCaps(settings.memoryBytes()), budget);
        Model model = loaded.model();
        model.reconfigure(loaded.settings());
        budget.reserveCaps(model.status().reservedBytes());
        CatalogEntry entry = entry(name, model.status().settings(), true);
        var id = new SnapshotId(
                0, model.status().version(), context.settings().clock().millis(), 0);
        new StreamSnapshots(context.snapshots(), entry.stream()).save(id.name(), 0, SnapshotFile.state(model));
        return entry;
    }

    private CatalogEntry entry(String name, ModelSettings settings, boolean seeded) {
        FormatLevel level = context.formatLevel().get();
        Map<String, Object> logged = ModelSettings.logged(settings.document());
        TimedEvent.checkStorableAt(level, logged);
        return new CatalogEntry(name, new SecureRandom().nextLong(), logged, Map.of(), level, seeded);
    }
}
