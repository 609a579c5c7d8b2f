package dev.regretless.input;

import org.jspecify.annotations.Nullable;

/**
 * A request that cannot be carried out, for a reason other than invalid input. It has changed nothing, unless its
 * {@link Reason} says otherwise. When a state machine throws it, the event counts as applied and the model goes on.
 */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Reason reason;

    public Refusal(Reason reason, String message) {
        this(reason, message, null);
    }

    public Refusal(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
