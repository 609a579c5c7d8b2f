package dev.regretless.state;

import java.io.IOException;

/** Stored bytes that this release cannot use. Unlike other I/O failures, reading them again will not help. */
public final class BadStateException extends IOException {
    private static final long serialVersionUID = 1;

    public BadStateException(String reason) {
        super(reason);
    }
}
