package dev.regretless.learn.auto;

import dev.regretless.learn.math.Exponential;
import dev.regretless.learn.math.Logarithm;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.table.Halves;
import dev.regretless.table.Slot;
import dev.regretless.table.SlotReader;
import java.io.IOException;
import java.util.Arrays;

/**
 * The slot that remembers one value, or one pair of values, and the aspects that are read from it.
 *
 * <p>A row is read twice: when it is served, and a label's lag later, when it is learned. Both reads must give the same
 * aspects, or the model would learn from what it cannot know in an auction. So labels are gathered in an open period,
 * which stays hidden until it is as old as the lag. Showings are known at once, and have a bit for each tick of time,
 * so a read can leave out those that came after its own row.
 */
final class History {
    static final int WORDS = 8;

    /**
     * In this order: the value's age, its count, how lately it was seen, its count of late, how far its latest clicks
     * were above their predictions, and its showings that have no label yet. All but the fifth are logarithms.
     */
    static final int ASPECTS = 6;

    /** When the open period began, in epoch milliseconds. */
    private static final int OPENED = 0;

    /** The milliseconds from the start of the first period, and of the previous one, to that of the open one. */
    private static final int GAPS = 1;

    /** The labels before the open period, and in it. */
    private static final int COUNTS = 2;

    /** The sums of y − p and of p(1 − p): faded ones for the closed periods, and those of the open one. */
    private static final int CLOSED = 3;

    private static final int OPEN = 4;

    /** The labels before the open period, faded by time up to its start. */
    private static final int TREND = 5;

    /** The time of the latest showing. */
    private static final int SHOWN = 6;

    /** Bit i says whether there was a showing i ticks before the latest. It is the last word. */
    private static final int TICKS = 7;

    /** Of the ticks that a slot has, so many are read. The others let a row be read again when it is learned. */
    static final int TICKS_READ = 16;

    /** The bins of each aspect for one unit of it. */
    private static final double[] RESOLUTION = {3, 1.5, 1, 2, 1.5, 1.5};

    /** The share of the closed periods' sums that is kept when one more closes. */
    private static final double KEPT = 0.6;

    /** The time in which a label fades from the trend by the factor e. */
    private static final double TREND_MILLIS = 5_400_000;

    /** The logarithm of nine months in seconds. A value that was last seen before that is much like a new one. */
    private static final double LONG_AGO = 17;

    private static final double MAX_SURPRISE = 4;

    private History() {}

    /** Loads a slot. Its ticks may be any bits, where every other word reads as a finite number. */
    static void load(StateReader in, Slot into) throws IOException {
        SlotReader.of(TICKS, word -> true).read(in, into);
        into.setBits(TICKS, in.getLong());
    }

    /** Puts each aspect in {@code into}. All are 0 for a value that is new. */
    static void read(Slot slot, long time, RecencyClock.Reading clock, double[] into) {
        long elapsed = time - slot.bits(OPENED);
        boolean ripe = elapsed >= clock.lag();
        long counts = slot.bits(COUNTS);
        double open = ripe ? Halves.second(counts) : 0;
        Arrays.fill(into, 0);
        if (Halves.first(counts) + open > 0) {
            long sums = ripe ? closed(slot) : slot.bits(CLOSED);
            double surprise = Halves.first(sums) / Math.sqrt(Halves.second(sums) + 0.5);
            into[0] = 1 + logSeconds(elapsed + Halves.first(slot.bits(GAPS)));
            into[1] = Logarithm.roughly(1 + Halves.first(counts) + open);
            into[2] = Math.max(1, LONG_AGO - logSeconds(elapsed + (ripe ? 0 : Halves.second(slot.bits(GAPS)))));
            into[3] = Logarithm.roughly(1 + faded(slot.get(TREND) + open, elapsed));
            into[4] = Math.max(-MAX_SURPRISE, Math.min(MAX_SURPRISE, surprise));
        }
        into[5] = Logarithm.roughly(1 + Long.bitCount(ticksBefore(slot, time, clock.tick())));
    }

    static long bin(double[] aspects, int aspect) {
        return Math.round(aspects[aspect] * RESOLUTION[aspect]);
    }

    private static double faded(double labels, long millis) {
        return labels * Exponential.of(-Math.min(Logistic.MAX_LOGIT, Math.max(0, millis) / TREND_MILLIS));
    }

    private static double logSeconds(double millis) {
        return Logarithm.roughly(1 + Math.max(0, millis) / 1000);
    }

    /** Returns a bit for each of the ticks before that of {@code time} in which there was a showing. */
    private static long ticksBefore(Slot slot, long time, long tick) {
        long later = slot.bits(SHOWN) / tick - (time / tick - 1);
        long ticks = later >= 0 ? slot.bits(TICKS) >>> later : slot.bits(TICKS) << -later;
        return Math.abs(later) < Long.SIZE ? ticks & ((1L << TICKS_READ) - 1) : 0;
    }

    /** Returns the sums of all periods, as they are once the open one has closed. */
    private static long closed(Slot slot) {
        long closed = slot.bits(CLOSED);
        long open = slot.bits(OPEN);
        return Halves.of(
                KEPT * Halves.first(closed) + Halves.first(open),
                KEPT * Halves.second(closed) + Halves.second(open),
                0);
    }

    static void show(Slot slot, long time, long tick) {
        long ahead = time / tick - slot.bits(SHOWN) / tick;
        if (ahead <= 0 && ahead > -Long.SIZE) {
            slot.setBits(TICKS, slot.bits(TICKS) | 1L << -ahead);
        } else {
            slot.setBits(TICKS, (Math.abs(ahead) < Long.SIZE ? slot.bits(TICKS) << ahead : 0) | 1);
            slot.setBits(SHOWN, time);
        }
    }

    /** Adds a label, with the derivatives at the logit that its row had. */
    static void learn(Slot slot, long time, long lag, Derivatives d, long dither) {
        long counts = slot.bits(COUNTS);
        long elapsed = time - slot.bits(OPENED);
        if (counts == 0) {
            slot.setBits(OPENED, time);
        } else if (Math.abs(elapsed) >= lag) {
            // A period also closes when time goes back, so that one misdated row does not hide all that follow.
            slot.setBits(GAPS, Halves.of(Halves.first(slot.bits(GAPS)) + (double) elapsed, (double) elapsed, dither));
            slot.setBits(CLOSED, closed(slot));
            slot.setBits(OPEN, 0);
            slot.set(TREND, faded(slot.get(TREND) + Halves.second(counts), elapsed));
            slot.setBits(OPENED, time);
            counts = Halves.of(Halves.first(counts) + Halves.second(counts), 0, dither);
        }
        long open = slot.bits(OPEN);
        slot.setBits(OPEN, Halves.of(Halves.first(open) - d.gradient(), Halves.second(open) + d.curvature(), dither));
        slot.setBits(COUNTS, Halves.of(Halves.first(counts), Halves.second(counts) + 1, dither));
    }
}
