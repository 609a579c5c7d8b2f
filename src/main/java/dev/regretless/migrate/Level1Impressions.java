package dev.regretless.migrate;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.join.Arrival;
import dev.regretless.join.ArrivalDecision;
import dev.regretless.join.JoinLoader;
import dev.regretless.join.JoinStatus;
import dev.regretless.state.StateReader;
import dev.regretless.table.KeyRing;
import java.io.IOException;
import java.util.ArrayDeque;

/**
 * The click join of release 0.1.0: its counts, a ring of impressions, a ring of early clicks, the rows of the pending
 * impressions, its guard against a silent click feed, and the delays of clicks.
 */
final class Level1Impressions {
    /** The words of an entry in either ring. */
    private static final int ARRIVAL = 0;

    private static final int FLAGS = 1;

    private static final int CLICKED = 1;
    private static final int UNDONE = 2;
    private static final int SCORE_ONLY = 4;

    private static final int MAX_CHUNK_ROWS = 1 << 17;
    private static final int MAX_CHUNK_BYTES = 1 << 26;

    /** A silence has its range of impressions and of time, the clicks expected, those that came, and a flag. */
    private static final int SILENCE_WORDS = 7;

    private static final int EXPECTED_CLICKS = 4;

    private final StateReader in;
    private final Arrival now;
    private final KeyRing impressions = new KeyRing(2, KeyRing.MAX_CAPACITY);
    private final KeyRing earlyClicks = new KeyRing(2, KeyRing.MAX_CAPACITY);
    private final Example row = new Example();

    /** Takes the moment of the snapshot. */
    Level1Impressions(StateReader in, Arrival now) {
        this.in = in;
        this.now = now;
    }

    void readInto(JoinLoader join) throws IOException {
        long firstPending = in.getTotal();
        long firstWaiting = in.getTotal();
        long joined = in.getTotal();
        long late = in.getTotal();
        long orphans = in.getTotal();
        long withheld = in.getTotal();
        impressions.read(in);
        earlyClicks.read(in);
        StateReader.require(
                firstPending >= impressions.first() && firstPending <= impressions.end(),
                "its pending impressions do not add up");
        while (impressions.first() < firstPending) {
            moveOldest(join, false);
        }
        boolean nonePending = impressions.size() == 0;
        readPending(join);
        writeEarlyClicks(firstWaiting, orphans);
        join.readEarlyClicks(in);
        double recentClicks = in.getSum();
        double recentExamples = in.getSum();
        // Today's guard judges the pending impressions afresh, so only the silence that is under way matters.
        in.getList(Integer.MAX_VALUE, ended -> in.getLongs(SILENCE_WORDS));
        double missingClicks = Double.longBitsToDouble(in.getLongs(SILENCE_WORDS)[EXPECTED_CLICKS]);
        long[] delays = in.getLongs(JoinStatus.DELAY_EDGES_SECONDS.size() + 1);
        long sinceClick = recentClicks > 0 ? (long) Math.ceil(missingClicks * recentExamples / recentClicks) : 0;
        join.setCounts(new JoinLoader.Counts(joined, late, (double) late, withheld, delays, 0, sinceClick));
        join.setPast(nonePending, recentExamples, recentClicks);
    }

    /** Puts the early clicks before the rest of the input, in today's form and with no times or healthy past. */
    private void writeEarlyClicks(long firstWaiting, long orphans) {
        in.prepend(out -> {
            earlyClicks.write(
                    out,
                    entry -> out.putLongs(new long[] {
                        earlyClicks.get(entry, ARRIVAL),
                        Example.NO_TIME,
                        2 * entry + (earlyClicks.get(entry, FLAGS) == CLICKED ? 1 : 0)
                    }));
            out.putLongs(
                    new long[] {0, 0, firstWaiting, firstWaiting, earlyClicks.end(), firstWaiting, orphans, 0, 0, 0});
        });
    }

    /** The rows are in chunks. The number of rows that have already left the first chunk comes after the last. */
    private void readPending(JoinLoader join) throws IOException {
        var chunks = new ArrayDeque<>(in.getList(Integer.MAX_VALUE, chunk -> {
            int rows = in.getCount(MAX_CHUNK_ROWS);
            return new ExampleBatch(in.getBytes(MAX_CHUNK_BYTES), rows);
        }));
        long gone = in.getTotal();
        StateReader.require(
                chunks.stream().mapToLong(ExampleBatch::count).sum() - gone == impressions.size(),
                "its pending impressions do not add up");
        while (!chunks.isEmpty()) {
            var carried = new ExampleBatch();
            for (ExampleBatch.Cursor rows = chunks.removeFirst().cursor(); rows.next(row); ) {
                StateReader.require(row.isSound(), "it holds an impossible impression");
                if (gone-- <= 0) {
                    moveOldest(join, true);
                    carried.add(row);
                }
            }
            if (carried.count() > 0) {
                join.carry(carried);
            }
        }
    }

    /** Gives the join the oldest impression. If it is pending, {@link #row} has its features. */
    private void moveOldest(JoinLoader join, boolean pending) {
        long entry = impressions.first();
        long elapsed = impressions.get(entry, ARRIVAL);
        long flags = impressions.get(entry, FLAGS);
        var arrival = new Arrival(elapsed, now.wallTime() - (now.elapsed() - elapsed), Arrival.NO_LOG);
        // That release scored an impression when it learned it, so none has a score yet.
        var handling = new ArrivalDecision((flags & UNDONE) != 0, (flags & SCORE_ONLY) != 0, Double.NaN, false);
        row.setId(impressions.key(entry));
        join.add(row, arrival, handling, (flags & CLICKED) != 0 ? 0 : -1, pending, false);
        impressions.removeFirst();
    }
}
