package dev.regretless.model;

/** The records of a log from one position up to another. */
public record RecordSpan(long from, long to) {
    public static final RecordSpan NONE = new RecordSpan(0, 0);

    public boolean contains(long position) {
        return position >= from && position < to;
    }

    public long size() {
        return to - from;
    }
}
