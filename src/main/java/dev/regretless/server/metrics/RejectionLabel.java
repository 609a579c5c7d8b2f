package dev.regretless.server.metrics;

/** Why a request was not carried out, as a label. */
public enum RejectionLabel {
    INVALID,
    TOO_LARGE,
    UNAUTHORIZED,
    NOT_FOUND,
    CONFLICT,
    BUSY,
    UNAVAILABLE,
    ERROR;

    static RejectionLabel of(int status) {
        return switch (status) {
            case 401, 403 -> UNAUTHORIZED;
            case 404 -> NOT_FOUND;
            case 409 -> CONFLICT;
            case 413 -> TOO_LARGE;
            case 429 -> BUSY;
            case 503 -> UNAVAILABLE;
            default -> status < 500 ? INVALID : ERROR;
        };
    }
}
