package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.KeyRing;
import java.io.IOException;
import java.util.function.LongPredicate;

/**
 * The impressions that a join knows, in order of arrival. Each takes three words and a slot of the index, and its
 * features stay in the log. An impression's <em>entry</em> is its number in that order.
 */
final class Impressions {

    /** {@link Fact#CLICK} is 0 for none, or one of these plus the bin or the stage of the click's delay. */
    static final int IN_TIME = 1;

    static final int LATE = IN_TIME + ClickCurve.NO_BIN + 1;

    /** The fact of a click beyond the horizon. */
    static final int EXPIRED = LATE + DelayStages.COUNT;

    private static final double LOGIT_UNITS = 1 << 19;
    private static final long ZERO_LOGIT = 1 << 24;

    private final KeyRing ring = new KeyRing(2, KeyRing.MAX_CAPACITY);
    /** The arrival time of the newest entry, which supplies the high half of the others'. */
    private long newestArrival;

    /** What is kept of an impression, with its place in the entry's two words. */
    enum Fact {
        /**
         * In epoch milliseconds: the time that its sender gave if it is {@link #TIMED}, or else that of its arrival.
         */
        TIME(0, 22, 42),
        /** The low bits of its record's position. With its id, they tell it from a row that was refused. */
        POSITION(0, 11, 11),
        /** See {@link Parts}. */
        PART(0, 3, 8),
        TIMED(0, 2, 1),
        UNDONE(0, 1, 1),
        SCORE_ONLY(0, 0, 1),
        ARRIVAL(1, 32, 32),
        /** In fixed point, or 0 if it was not scored. */
        LOGIT(1, 7, 25),
        CLICK(1, 2, 5),
        /** Whether its click, or the lack of one, is evidence for the guard. */
        FAMILIAR(1, 1, 1),
        DROPPED(1, 0, 1);

        private final int word;
        private final int shift;
        private final long mask;

        Fact(int word, int shift, int bits) {
            this.word = word;
            this.shift = shift;
            this.mask = (1L << bits) - 1;
        }
    }

    long add(Example row, Arrival arrival, ArrivalDecision decision) {
        long entry = ring.add(row.id());
        long logit = Math.max(1 - ZERO_LOGIT, Math.min(ZERO_LOGIT - 1, Math.round(decision.logit() * LOGIT_UNITS)));
        set(entry, Fact.TIME, row.time() == Example.NO_TIME ? Math.max(0, arrival.wallTime()) : row.time());
        set(entry, Fact.TIMED, row.time() == Example.NO_TIME ? 0 : 1);
        set(entry, Fact.POSITION, arrival.position());
        set(entry, Fact.ARRIVAL, arrival.elapsed());
        set(entry, Fact.LOGIT, Double.isNaN(decision.logit()) ? 0 : ZERO_LOGIT + logit);
        set(entry, Fact.UNDONE, decision.undone() ? 1 : 0);
        set(entry, Fact.SCORE_ONLY, decision.scoreOnly() ? 1 : 0);
        newestArrival = arrival.elapsed();
        return entry;
    }

    /** The ids, which also say where the entries begin and end. */
    KeyRing ids() {
        return ring;
    }

    long end() {
        return ring.end();
    }

    long get(long entry, Fact fact) {
        return (ring.get(entry, fact.word) >>> fact.shift) & fact.mask;
    }

    boolean has(long entry, Fact fact) {
        return get(entry, fact) != 0;
    }

    void set(long entry, Fact fact, long value) {
        long others = ring.get(entry, fact.word) & ~(fact.mask << fact.shift);
        ring.set(entry, fact.word, others | ((value & fact.mask) << fact.shift));
    }

    /** Its label. */
    boolean isClicked(long entry) {
        return has(entry, Fact.CLICK) && get(entry, Fact.CLICK) < LATE;
    }

    /** The stage of its click, as {@link FollowedRows} has it. */
    int clickStage(long entry) {
        return isClicked(entry)
                ? FollowedRows.IN_WINDOW
                : has(entry, Fact.CLICK) ? (int) get(entry, Fact.CLICK) - LATE : FollowedRows.NO_CLICK;
    }

    boolean isLeftOut(long entry) {
        return has(entry, Fact.UNDONE) || has(entry, Fact.DROPPED);
    }

    boolean isEvidence(long entry) {
        return has(entry, Fact.FAMILIAR) && !isLeftOut(entry);
    }

    /** When it arrived, on the model's clock. */
    long arrival(long entry) {
        return newestArrival - ((newestArrival - get(entry, Fact.ARRIVAL)) & Fact.ARRIVAL.mask);
    }

    /** The first entry from {@code from} on that arrived after a time, or the end. */
    long firstArrivedAfter(long from, long time) {
        return firstWhere(from, end(), entry -> arrival(entry) > time);
    }

    /** A binary search for the first number of a range that passes a test, which all later ones must pass too. */
    static long firstWhere(long from, long to, LongPredicate test) {
        long low = from;
        for (long high = to; low < high; ) {
            long middle = (low + high) >>> 1;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** The probability that the model gave it on arrival, or NaN. */
    double probability(long entry) {
        long logit = get(entry, Fact.LOGIT);
        return logit == 0 ? Double.NaN : Logistic.sigmoid((double) (logit - ZERO_LOGIT) / LOGIT_UNITS);
    }

    boolean mayBeAt(long entry, long position) {
        return get(entry, Fact.POSITION) == (position & Fact.POSITION.mask);
    }

    void write(StateSink out) {
        out.putTime(newestArrival);
        ring.write(out, entry -> {
            out.putTime(ring.get(entry, 0));
            out.putTime(ring.get(entry, 1));
        });
    }

    void read(StateReader in) throws IOException {
        newestArrival = in.getLong();
        ring.read(in);
    }
}
