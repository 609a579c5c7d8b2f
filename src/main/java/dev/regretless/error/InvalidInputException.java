package dev.regretless.error;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Input that is refused. The message names the cause, and the row and field where there are any. */
public final class InvalidInputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;
    private final @Nullable String field;
    private final long row;
    private final boolean tooLarge;

    private InvalidInputException(String place, long row, @Nullable String field, String reason, boolean tooLarge) {
        super(place + (field == null ? "" : "field " + UserText.quote(field) + ": ") + reason, null, false, false);
        this.reason = reason;
        this.field = field;
        this.row = row;
        this.tooLarge = tooLarge;
    }

    public InvalidInputException(String reason) {
        this(null, reason);
    }

    public InvalidInputException(@Nullable String field, String reason) {
        this("", 0, field, reason, false);
    }

    /** The input as a whole is past a limit, so skipping a row would not help. */
    public static InvalidInputException tooLarge(String reason) {
        return new InvalidInputException("", 0, null, reason, true);
    }

    /** The same fault, placed at a line, an event or a candidate, counted from 1. */
    public InvalidInputException at(String unit, long number) {
        return row > 0 || tooLarge
                ? this
                : new InvalidInputException(unit + " " + number + ": ", number, field, reason, false);
    }

    /** The same fault, placed at a word of its line. */
    public InvalidInputException in(String word) {
        return tooLarge ? this : new InvalidInputException(field, "in " + word + ": " + reason);
    }

    public @Nullable String field() {
        return field;
    }

    /** The row, counted from 1, or 0 when the fault belongs to none. */
    public long row() {
        return row;
    }

    public boolean isTooLarge() {
        return tooLarge;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
