package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.KeyRing;
import java.io.IOException;

/**
 * The impressions that a join knows, in order of arrival. Each takes three words and a slot of the index, and its
 * features stay in the log. An impression's <em>entry</em> is its number in that order.
 */
final class Impressions {
    /** A click has come for it, in time or not. */
    static final int HAS_CLICK = 1;

    /** Its label: the click counts. */
    static final int CLICKED = 2;

    static final int UNDONE = 4;
    static final int SCORE_ONLY = 8;

    /** Its sender gave its time. Otherwise that is the time at which it arrived. */
    static final int TIMED = 16;

    static final int WARM = 32;
    static final int DROPPED = 64;

    /** The first word has the time, the low bits of the log position, a bin and the flags. */
    private static final int FACTS = 0;

    /** The second has the low half of the arrival time, and the logit as a float. */
    private static final int SCORE = 1;

    private static final int BIN_SHIFT = 7;
    private static final int POSITION_SHIFT = 11;
    private static final int TIME_SHIFT = 22;
    private static final long BIN_MASK = (1 << (POSITION_SHIFT - BIN_SHIFT)) - 1;
    private static final long POSITION_MASK = (1 << (TIME_SHIFT - POSITION_SHIFT)) - 1;
    private static final long FLAGS_AND_BIN = (1 << POSITION_SHIFT) - 1;
    private static final long LOW_HALF = 0xffff_ffffL;

    private final KeyRing ring = new KeyRing(2, KeyRing.MAX_CAPACITY);

    /** The arrival time of the newest entry, which supplies the high half of the others'. */
    private long newestArrival;

    long add(Example row, Arrival arrival, ArrivalDecision handling) {
        boolean timed = row.time() != Example.NO_TIME;
        int flags = (timed ? TIMED : 0)
                | (handling.undone() ? UNDONE : 0)
                | (handling.scoreOnly() ? SCORE_ONLY : 0)
                | (handling.warm() ? WARM : 0);
        long time = timed ? row.time() : Math.max(0, arrival.wallTime());
        long entry = ring.add(row.id());
        ring.set(entry, FACTS, (time << TIME_SHIFT) | ((arrival.position() & POSITION_MASK) << POSITION_SHIFT) | flags);
        ring.set(
                entry,
                SCORE,
                (arrival.elapsed() << Integer.SIZE) | (Float.floatToIntBits((float) handling.logit()) & LOW_HALF));
        newestArrival = arrival.elapsed();
        return entry;
    }

    /** The id's entry, or −1. */
    long find(long id) {
        return ring.find(id);
    }

    long first() {
        return ring.first();
    }

    long end() {
        return ring.end();
    }

    void removeFirst() {
        ring.removeFirst();
    }

    long id(long entry) {
        return ring.key(entry);
    }

    boolean is(long entry, int anyFlag) {
        return (ring.get(entry, FACTS) & anyFlag) != 0;
    }

    void mark(long entry, int flags) {
        ring.set(entry, FACTS, ring.get(entry, FACTS) | flags);
    }

    /**
     * Notes a click. {@code bin} is its delay, as {@link ClickCurve} bins a click that counts or {@link LateClicks} one
     * that does not.
     */
    void markClick(long entry, boolean counts, int bin) {
        mark(entry, HAS_CLICK | (counts ? CLICKED : 0) | (bin << BIN_SHIFT));
    }

    int bin(long entry) {
        return (int) ((ring.get(entry, FACTS) >>> BIN_SHIFT) & BIN_MASK);
    }

    /** When it happened, in epoch milliseconds. */
    long time(long entry) {
        return ring.get(entry, FACTS) >>> TIME_SHIFT;
    }

    /** When it arrived, on the model's clock. */
    long arrival(long entry) {
        return newestArrival - ((newestArrival - (ring.get(entry, SCORE) >>> Integer.SIZE)) & LOW_HALF);
    }

    /** The first entry from {@code from} on that arrived after a time, or the end. */
    long firstArrivedAfter(long from, long time) {
        long low = from;
        for (long high = end(); low < high; ) {
            long middle = (low + high) >>> 1;
            if (arrival(middle) <= time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** The probability that the model gave it on arrival, or NaN. */
    double probability(long entry) {
        float logit = Float.intBitsToFloat((int) ring.get(entry, SCORE));
        return Float.isNaN(logit) ? Double.NaN : Logistic.sigmoid(logit);
    }

    /** The same, or NaN if the model was still cold. */
    double warmProbability(long entry) {
        return is(entry, WARM) ? probability(entry) : Double.NaN;
    }

    /** Whether it can have come in the record at a position. With its id, that tells it from a row that was refused. */
    boolean mayBeAt(long entry, long position) {
        return (((ring.get(entry, FACTS) >>> POSITION_SHIFT) ^ position) & POSITION_MASK) == 0;
    }

    long bytes() {
        return ring.bytes();
    }

    /** Times and positions differ between two runs of the same events, so they are written apart from the rest. */
    void write(StateSink out) {
        out.putTime(newestArrival);
        ring.write(out, entry -> {
            long facts = ring.get(entry, FACTS);
            long score = ring.get(entry, SCORE);
            out.putTime(facts & ~FLAGS_AND_BIN);
            out.putTime(score >>> Integer.SIZE);
            out.putLong((score << Integer.SIZE) | (facts & FLAGS_AND_BIN));
        });
    }

    void read(StateReader in) throws IOException {
        newestArrival = in.getLong();
        ring.read(in, entry -> {
            long timeAndPosition = in.getLong() & ~FLAGS_AND_BIN;
            long arrival = in.getLong();
            long logitAndFlags = in.getLong();
            ring.set(entry, FACTS, timeAndPosition | (logitAndFlags & FLAGS_AND_BIN));
            ring.set(entry, SCORE, (arrival << Integer.SIZE) | (logitAndFlags >>> Integer.SIZE));
        });
    }
}
