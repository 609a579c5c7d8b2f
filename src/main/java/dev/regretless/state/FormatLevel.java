package dev.regretless.state;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import java.io.IOException;

/**
 * A version of everything that is stored: events and snapshots. A release that changes either, or what an event does to
 * a model, has a level of its own. It opens every older level through the package {@code migrate}.
 *
 * <p>A deployment stays at its level until an operator raises it, so that pods of two releases can run side by side.
 */
public enum FormatLevel {
    /** Release 0.1.0. */
    V1,
    /** Release 0.2.0. */
    V2,
    /** Release 0.3.0. */
    V3;

    public static final FormatLevel NEWEST = values()[values().length - 1];

    /** Returns the level with a stored number. {@code subject} names the number's source in the error message. */
    public static FormatLevel stored(long number, String subject) throws BadStateException {
        StateReader.require(
                number >= 1 && number <= NEWEST.number(),
                subject + " has format " + number + " and this release reads up to format " + NEWEST.number()
                        + ", so it is newer or damaged");
        return values()[(int) number - 1];
    }

    /** Reads what {@link #write} wrote, which cannot be above the level of the stream that holds it. */
    public static FormatLevel read(StateReader in) throws IOException {
        FormatLevel level = stored(in.getLong(), "a part of it");
        StateReader.require(in.level().includes(level), "a part of it has a higher format than the whole");
        return level;
    }

    public void write(StateSink out) {
        out.putLong(number());
    }

    /** Whether pods of this release can run beside those that write at this level. Only the release before can. */
    public boolean allowsRollingUpgrade() {
        return number() >= NEWEST.number() - 1;
    }

    @SuppressWarnings("EnumOrdinal") // Levels are only ever appended.
    public int number() {
        return ordinal() + 1;
    }

    /** Whether this is that level or a later one. */
    public boolean includes(FormatLevel other) {
        return compareTo(other) >= 0;
    }

    /** Refuses something that only a later level than this one can store. */
    public void require(FormatLevel needed, String subject) {
        if (!includes(needed)) {
            throw new Refusal(
                    Reason.CONFLICT,
                    subject + " needs format level " + needed.number() + ", and this deployment is at level " + number()
                            + "; once every pod runs this release, raise it with PUT /v1/format");
        }
    }
}
