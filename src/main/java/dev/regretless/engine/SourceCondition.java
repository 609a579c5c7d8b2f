package dev.regretless.engine;

import dev.regretless.source.SourceStatus;

/** How a source stands. Where several hold, the first is shown. All but the last two need attention if they last. */
public enum SourceCondition {
    UNKNOWN_CONNECTION,
    UNREACHABLE,
    MISSING_TOPIC,
    DENIED,
    STOPPED,
    STALLED,
    REFUSED,
    MISSING_TIME,
    STARTING,
    READING;

    public static SourceCondition of(SourceStatus status, SourceContact contact) {
        if (contact.fault() != null) {
            return valueOf(contact.fault().name());
        } else if (status.stopped()) {
            return STOPPED;
        } else if (status.isStalled()) {
            return STALLED;
        } else if (contact.refusal() != null) {
            return REFUSED;
        } else if (status.lacksNamedTime()) {
            return MISSING_TIME;
        }
        return status.partitions().isEmpty() ? STARTING : READING;
    }

    public boolean isFault() {
        return this != STARTING && this != READING;
    }
}
