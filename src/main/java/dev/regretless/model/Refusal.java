package dev.regretless.model;

import org.jspecify.annotations.Nullable;

/** A well-formed request that cannot be carried out. It has changed nothing, unless its kind says otherwise. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why. */
    public enum Kind {
        NOT_FOUND,
        CONFLICT,
        /** Past a limit that only an operator can raise. */
        LIMIT,
        /** A queue is full. Trying again soon will do. */
        BUSY,
        /** Storage did not answer, or the model cannot serve. A write may have been committed all the same. */
        UNAVAILABLE
    }

    private final Kind kind;

    public Refusal(Kind kind, String message) {
        this(kind, message, null);
    }

    public Refusal(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
