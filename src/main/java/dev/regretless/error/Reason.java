package dev.regretless.error;

/** Why a request is refused. */
public enum Reason {
    NOT_FOUND,
    CONFLICT,
    /** Past a limit that only an operator can raise. */
    LIMIT,
    /** A queue is full. Trying again soon will do. */
    BUSY,
    /** Storage did not answer, or the model cannot serve. A write may have been committed all the same. */
    UNAVAILABLE
}
