package dev.regretless.engine.restore;

import dev.regretless.log.replica.RestoreSnapshotId;
import dev.regretless.model.Model;
import java.util.Optional;

/** The model that a {@link Restorer} replaces. Any thread may call any method. */
public interface RestoreTarget {
    /** The state that is serving now. */
    Model model();

    RestoreHistory history();

    /** A new copy of the model before its first record, unless it began from a snapshot. */
    Optional<Model> empty();

    /**
     * Notes that the live state, as it is now, is stored under this name. If the raise of the format level names it,
     * this process has that state already, and needs no second copy. No record may be applied during the call.
     */
    void pinnedAs(RestoreSnapshotId pin);
}
