package dev.regretless.server.http;

import org.springframework.http.HttpStatus;

/** A refusal that only HTTP has a word for. */
final class HttpFault extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final HttpStatus status;

    HttpFault(HttpStatus status, String reason) {
        super(reason, null, false, false);
        this.status = status;
    }

    HttpStatus status() {
        return status;
    }
}
