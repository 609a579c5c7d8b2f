package dev.regretless.join;

/**
 * When and where rows reached the log.
 *
 * @param elapsed on the model's clock, which stands still while the log is shut
 * @param wallTime in epoch milliseconds, on the clock of the pod that took the request
 * @param position of their record, or {@link #NO_LOG}
 */
public record Arrival(long elapsed, long wallTime, long position) {
    /** The rows are in no log, so whoever needs them later has to keep them. */
    public static final long NO_LOG = -1;
}
