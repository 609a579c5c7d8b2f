package dev.regretless.format.text;

import dev.regretless.input.InvalidInputException;
import java.io.IOException;

/** Input that cannot be read any further, so that skipping a row would not help. */
public final class UnreadableInputException extends IOException {
    private static final long serialVersionUID = 1;

    private final InvalidInputException fault;

    public UnreadableInputException(InvalidInputException fault) {
        super(fault.getMessage());
        this.fault = fault;
    }

    public UnreadableInputException(String reason) {
        this(new InvalidInputException(reason));
    }

    public InvalidInputException fault() {
        return fault;
    }
}
