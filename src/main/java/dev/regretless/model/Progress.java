package dev.regretless.model;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/** A model's version, and whether it is frozen. For the model's writer. */
final class Progress {
    long version;
    boolean frozen;

    /** Whether the event that is being applied belongs to a freeze that a rebuild leaves out. It is not stored. */
    boolean thawed;

    /** Whether rows are scored and not learned. */
    boolean scoresOnly() {
        return frozen && !thawed;
    }

    /** Returns whether that changed anything. */
    boolean freeze(boolean freezes) {
        boolean changed = freezes != frozen;
        frozen = freezes;
        return changed;
    }

    void write(StateSink out) {
        out.putLong(version);
        out.putBoolean(frozen);
    }

    void read(StateReader in) throws IOException {
        version = in.getLong();
        StateReader.require(version >= 0 && version < Long.MAX_VALUE / 8, "its version is out of range");
        frozen = in.getBoolean();
    }
}
