package dev.regretless.state;

import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import java.io.IOException;

/**
 * A version of everything that is stored: events, snapshots and the defaults of settings. Code reads every level up to
 * {@link #NEWEST}, and writes at the level of the deployment, so that pods of two releases can run side by side until
 * an operator raises it. What a released level means never changes.
 */
public enum FormatLevel {
    /** Release 0.1.0. */
    V1,
    /** Snapshots in named sections. */
    V2;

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
