package dev.regretless.service.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.regretless.engine.LiveModel;
import dev.regretless.engine.restore.Restored;
import dev.regretless.engine.restore.UndoResult;
import org.jspecify.annotations.Nullable;

/**
 * A model after a call that may have replaced its state or its learner.
 *
 * @param model its members appear directly in this object
 * @param snapshotBefore the id of the snapshot to which that can be rolled back, unless nothing was replaced
 * @param learnedAfterVersion after an unfreeze that has learned what came meanwhile, from where it did
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ChangedModelView(
        @JsonUnwrapped ModelView model,
        @Nullable String snapshotBefore,
        @Nullable Long learnedAfterVersion) {
    public static ChangedModelView of(LiveModel live, @Nullable Restored done) {
        return new ChangedModelView(
                ModelView.of(live), done == null ? null : done.before().name(), null);
    }

    public static ChangedModelView unfrozen(LiveModel live, @Nullable UndoResult thaw) {
        return thaw == null
                ? of(live, null)
                : new ChangedModelView(ModelView.of(live), thaw.snapshotBefore(), thaw.afterVersion());
    }
}
