package dev.regretless.service;

import dev.regretless.engine.LiveModel;
import dev.regretless.engine.restore.Restorer;
import dev.regretless.input.InvalidInputException;
import dev.regretless.model.EventRange;
import java.io.IOException;

/** Stops or reverses the damage from bad data: freeze, rollback and undo. It also overrules the guard on the feeds. */
public final class RecoveryService {
    /** Stops learning or resumes it. A frozen model still predicts and measures its loss. */
    public ModelReport.Serving freeze(LiveModel model, boolean frozen) {
        model.freeze(frozen);
        return ModelReport.Serving.of(model);
    }

    /** Says that a fall in clicks is real, so that what is held is learned and learning goes on. */
    public ModelReport.Serving acceptFeeds(LiveModel model) {
        model.acceptFeeds();
        return ModelReport.Serving.of(model);
    }

    /** Returns the model to a kept snapshot. */
    public ModelReport.Serving rollback(LiveModel model, String snapshotId) throws IOException {
        model.restorer().rollback(snapshotId);
        return ModelReport.Serving.of(model);
    }

    /** Rebuilds the model without the examples and impressions in a range. A dry run only reports the effect. */
    public Restorer.Undone undo(LiveModel model, EventRange range, boolean dryRun) throws IOException {
        if (range.through() <= range.after()) {
            throw new InvalidInputException(
                    range.byTime() ? "to" : "throughVersion", "must come after the range's start");
        }
        return model.restorer().undo(range, dryRun);
    }
}
