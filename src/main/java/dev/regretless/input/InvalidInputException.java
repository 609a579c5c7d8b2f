package dev.regretless.input;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Input that is malformed or out of range. The message says what is wrong, and in which row and field if that is known.
 *
 * <p>It is deliberately not a {@link Refusal}. Input is checked before it reaches the log, so this exception inside a
 * state machine means that the log or the code is at fault, and it must stop the model.
 */
public final class InvalidInputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String problem;
    private final @Nullable String field;
    private final long row;
    private final boolean tooLarge;

    private InvalidInputException(String place, long row, @Nullable String field, String problem, boolean tooLarge) {
        super(place + (field == null ? "" : "field " + UserText.quote(field) + ": ") + problem, null, false, false);
        this.problem = problem;
        this.field = field;
        this.row = row;
        this.tooLarge = tooLarge;
    }

    public InvalidInputException(String problem) {
        this(null, problem);
    }

    public InvalidInputException(@Nullable String field, String problem) {
        this("", 0, field, problem, false);
    }

    /** Reports that the input as a whole is past a limit, so that skipping a row would not help. */
    public static InvalidInputException tooLarge(String problem) {
        return new InvalidInputException("", 0, null, problem, true);
    }

    /** Returns this fault with its place in the input: a line, an event or a candidate, counted from 1. */
    public InvalidInputException at(String unit, long number) {
        return row > 0 || tooLarge
                ? this
                : new InvalidInputException(unit + " " + number + ": ", number, field, problem, false);
    }

    /** Returns this fault with the word of the line in which it was found. */
    public InvalidInputException in(String word) {
        return tooLarge ? this : new InvalidInputException(field, "in " + word + ": " + problem);
    }

    public @Nullable String field() {
        return field;
    }

    /** The row, counted from 1, or 0 when the fault belongs to none. */
    public long row() {
        return row;
    }

    public Reason reason() {
        return tooLarge ? Reason.TOO_LARGE : Reason.INVALID;
    }

    public boolean isTooLarge() {
        return tooLarge;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
