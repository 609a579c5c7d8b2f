package dev.regretless.service;

import dev.regretless.engine.Engine;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.state.FormatLevel;
import java.io.IOException;

/** Reads and raises the {@link FormatLevel} of the deployment. */
public final class FormatService {
    /** The highest level that this process can read and write. */
    public static final int SUPPORTED = FormatLevel.NEWEST.number();

    private final Engine engine;

    public FormatService(Engine engine) {
        this.engine = engine;
    }

    /** Returns the level at which the deployment writes. Refuses while the models are being recovered. */
    public int level() {
        return engine.formatLevel().number();
    }

    /**
     * Raises the deployment and its models to a level, and returns the level that it has then. Asking for the current
     * level succeeds. The caller must know that every pod supports the level, since pods do not know of each other.
     */
    public int raise(int level) throws IOException {
        if (level < 1 || level > SUPPORTED) {
            throw new InvalidInputException(
                    "level", "must be from 1 to " + SUPPORTED + ", the highest that this release supports");
        } else if (level < level()) {
            throw new Refusal(
                    Reason.CONFLICT, "this deployment is at format level " + level() + ", which cannot be lowered");
        } else if (level == SUPPORTED) {
            engine.raiseFormat();
        }
        return level();
    }
}
