package dev.regretless.model;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * What a rebuild of a model leaves out: the examples and impressions with {@code after < v ≤ through}, where v is their
 * version or their time in milliseconds.
 *
 * @param thaws whether it leaves out no rows, but any freeze from the version {@code after} on
 * @param failed the records that are left out whole, because the first and the last of them could not be applied
 * @param upload if it is not 0, only the rows of that file go: those whose idempotency key is a {@link #keyOfPart}
 */
public record EventRange(boolean byTime, long after, long through, boolean thaws, RecordSpan failed, long upload) {
    public static final EventRange NONE = new EventRange(false, 0, 0);
    private static final int BY_TIME = 1;
    private static final int THAWS = 2;
    private static final int HAS_FAILED = 4;
    private static final int HAS_UPLOAD = 8;
    private static final int PART_BITS = 24;

    public EventRange(boolean byTime, long after, long through) {
        this(byTime, after, through, false, RecordSpan.NONE, 0);
    }

    /** A range that has all that came after a version learned, as if the model had not been frozen. */
    public static EventRange thawAfter(long version) {
        return new EventRange(false, version, version, true, RecordSpan.NONE, 0);
    }

    /** The same range, cut at a model's version or time so that it can never cover events that come later. */
    public EventRange cutAt(long version, long time) {
        long end = Math.min(through, byTime ? time : version);
        return new EventRange(byTime, Math.min(after, end), end, thaws, failed, upload);
    }

    public EventRange without(RecordSpan records) {
        return new EventRange(byTime, after, through, thaws, records, upload);
    }

    /** Returns the id of an upload, from any hash. */
    public static long uploadOf(long hash) {
        return Math.max(1, hash >>> PART_BITS);
    }

    /** The idempotency key of one of the records that a file is cut into. */
    public static long keyOfPart(long upload, int part) {
        return upload << PART_BITS | part;
    }

    public EventRange only(long ofUpload) {
        return new EventRange(byTime, after, through, thaws, failed, ofUpload);
    }

    /** Takes the idempotency key of the row's record. */
    public boolean contains(long version, long time, long key) {
        long value = byTime ? time : version;
        return value > after && value <= through && (upload == 0 || key >>> PART_BITS == upload);
    }

    /** Whether a state at this version and time can have seen none of these events. */
    public boolean startsAfter(long version, long time) {
        return (byTime ? time : version) <= after;
    }

    public void write(StateSink out) {
        out.putLong((byTime ? BY_TIME : 0)
                | (thaws ? THAWS : 0)
                | (failed.size() > 0 ? HAS_FAILED : 0)
                | (upload != 0 ? HAS_UPLOAD : 0));
        out.putLong(after);
        out.putLong(through);
        if (failed.size() > 0) {
            out.putLongs(new long[] {failed.from(), failed.to()});
        }
        if (upload != 0) {
            out.putLong(upload);
        }
    }

    public static EventRange read(StateReader in) throws IOException {
        long flags = in.getTotal();
        return new EventRange(
                (flags & BY_TIME) != 0,
                in.getLong(),
                in.getLong(),
                (flags & THAWS) != 0,
                (flags & HAS_FAILED) == 0 ? RecordSpan.NONE : new RecordSpan(in.getTotal(), in.getTotal()),
                (flags & HAS_UPLOAD) == 0 ? 0 : in.getTotal());
    }
}
