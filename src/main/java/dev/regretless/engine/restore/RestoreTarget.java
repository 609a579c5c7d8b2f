package dev.regretless.engine.restore;

import dev.regretless.model.Model;
import java.util.Optional;

/** The model that a {@link Restorer} replaces. Any thread may call any method. */
public interface RestoreTarget {
    /** The state that is serving now. */
    Model model();

    RestoreHistory history();

    /** A new copy of the model before its first record, unless it began from a snapshot. */
    Optional<Model> empty();
}
