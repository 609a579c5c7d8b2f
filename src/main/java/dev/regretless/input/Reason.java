package dev.regretless.input;

/**
 * Why a request was not carried out. This is the only place that maps a refusal to an HTTP status and to the
 * {@code reason} label of the metric {@code regretless_rejected_total}. Both are part of the public API.
 */
public enum Reason {
    /** The input is malformed, or a value in it is out of range. */
    INVALID(400, "invalid"),
    /** The request would pass a limit that only an operator can raise, such as the number of models. */
    LIMIT(400, "invalid"),
    /** The caller sent no valid key. */
    UNAUTHENTICATED(401, "unauthorized"),
    /** The caller is not allowed to make this request. */
    FORBIDDEN(403, "unauthorized"),
    NOT_FOUND(404, "not_found"),
    METHOD_NOT_ALLOWED(405, "invalid"),
    /** The caller stopped sending its input, or sent it too slowly. */
    INPUT_TIMEOUT(408, "invalid"),
    CONFLICT(409, "conflict"),
    /** The request names a catalog that this process does not have. */
    UNKNOWN_CATALOG(409, "conflict"),
    /** The input as a whole is past a size limit. */
    TOO_LARGE(413, "too_large"),
    UNSUPPORTED_FORMAT(415, "invalid"),
    /** This process is a follower, and only the service that it follows has the route. */
    MISDIRECTED(421, "invalid"),
    /** A queue or a buffer is full. The same request may succeed shortly. */
    BUSY(429, "busy"),
    /** The service has a bug. */
    INTERNAL_ERROR(500, "error"),
    /** Storage did not answer, or the model cannot serve. A write may have been committed all the same. */
    UNAVAILABLE(503, "unavailable");

    private final int status;
    private final String label;

    Reason(int status, String label) {
        this.status = status;
        this.label = label;
    }

    /**
     * Returns the first reason with this error status. A status that only the web framework gives, such as 406, counts
     * as {@link #INVALID} below 500 and as {@link #INTERNAL_ERROR} from there on.
     */
    public static Reason ofStatus(int status) {
        for (Reason reason : values()) {
            if (reason.status == status) {
                return reason;
            }
        }
        return status < INTERNAL_ERROR.status ? INVALID : INTERNAL_ERROR;
    }

    /** The HTTP status. */
    public int status() {
        return status;
    }

    /** The value of the metric label. Reasons with the same status have the same label. */
    public String label() {
        return label;
    }
}
