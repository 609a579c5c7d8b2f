package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.join.Impressions.Fact;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The join's clock, and the pending impressions cut by it into <em>runs</em> of a sixteenth of a window. Time passes as
 * the impressions' own times advance or as they arrive, whichever is faster. So a backlog is cut as the live feed was.
 */
final class Runs {

    static final int A_WINDOW = 16;
    /** This keeps the runs' memory to a few bytes an impression. */
    private static final int LEAST_IMPRESSIONS = 16;
    /** An impression is misdated if at most one of this many that follow it is within a window of its time. */
    private static final int WITNESSES = 64;

    private static final long RUN_BYTES = 76;

    private final Impressions impressions;
    private final StreamClock clickStream;
    private final StreamClock stream = new StreamClock();
    private final List<Run> runs = new ArrayList<>();
    private int oldest;
    /** How long traffic has run by each measure. The slower is kept within a window of the faster. */
    private long byArrival;

    private long byStream;
    private long lastArrival;
    /** Whether the newest run takes more impressions. */
    private boolean open;

    /** Some consecutive entries. The counts are of those that are evidence. */
    static final class Run {
        final long first;
        long end;
        /** The stream's time when it began. */
        long from;
        /** The time of the clicks' stream then. */
        final long clicksFrom;
        /** How long traffic had run by then. A pause counts as one window. */
        final long clock;

        int examples;
        int clicks;
        /** The sum of their probabilities, or NaN if the model was cold. */
        double score;

        Run(long first, long from, long clicksFrom, long clock) {
            this.first = first;
            this.from = from;
            this.clicksFrom = clicksFrom;
            this.clock = clock;
        }
    }

    Runs(Impressions impressions, StreamClock clickStream) {
        this.clickStream = clickStream;
        this.impressions = impressions;
    }

    long streamTime() {
        return stream.now();
    }

    long clock() {
        return Math.max(byArrival, byStream);
    }

    int size() {
        return runs.size() - oldest;
    }

    /** The oldest is number 0. */
    Run get(int number) {
        return runs.get(oldest + number);
    }

    /** The run of a pending impression. */
    Run of(long entry) {
        return entry < get(0).end
                ? get(0)
                : get((int) Impressions.firstWhere(0, size(), at -> get((int) at).end > entry));
    }

    /** Adds the newest impression, and returns whether the stream's time has gone back. */
    boolean add(long entry, boolean warm, long wallTime, long window) {
        long arrival = impressions.arrival(entry);
        byArrival = Math.max(byStream - window, byArrival + Math.min(window, arrival - lastArrival));
        lastArrival = arrival;
        Run run = open ? get(size() - 1) : null;
        if (run == null || (run.end - run.first >= LEAST_IMPRESSIONS && clock() - run.clock >= window / A_WINDOW)) {
            run = new Run(entry, stream.now(), clickStream.now(), clock());
            runs.add(run);
            open = true;
        }
        run.end = entry + 1;
        run.score += warm ? 0 : Double.NaN;
        count(run, entry);
        long before = stream.now();
        boolean back = impressions.has(entry, Fact.TIMED)
                && stream.observe(Math.min(impressions.get(entry, Fact.TIME), wallTime), window);
        long step = before == 0 ? 0 : Math.max(0, Math.min(window, stream.now() - before));
        byStream = Math.max(byArrival - window, byStream + step);
        for (int number = size() - 1; back && number >= 0 && get(number).from == before; number--) {
            get(number).from = 0;
        }
        return back;
    }

    private void count(Run run, long entry) {
        if (impressions.isEvidence(entry)) {
            run.examples++;
            run.clicks += impressions.isClicked(entry) ? 1 : 0;
            run.score += impressions.probability(entry);
        }
    }

    /** Counts again, after some impressions have been dropped. */
    void recount() {
        for (Run run : runs.subList(oldest, runs.size())) {
            run.examples = 0;
            run.clicks = 0;
            run.score *= 0;
            LongStream.range(run.first, run.end).forEach(entry -> count(run, entry));
        }
    }

    /** For when the model is about to learn a fall, after which the scores so far say nothing of its prices. */
    void forgetScores() {
        runs.forEach(run -> run.score = Double.NaN);
    }

    /** Lets no more impressions into the oldest run. */
    void closeOldest() {
        open &= size() > 1;
    }

    long bytes() {
        return RUN_BYTES * size();
    }

    void removeOldest() {
        if (++oldest > runs.size() / 2) {
            runs.subList(0, oldest).clear();
            oldest = 0;
        }
    }

    /**
     * The time of a pending impression in the stream, or {@link Example#NO_TIME}. It is its own, unless that was behind
     * the stream when it came, or is far ahead of those that came after it.
     */
    long timeOf(long entry, long window) {
        if (!impressions.has(entry, Fact.TIMED)) {
            return Example.NO_TIME;
        }
        long own = impressions.get(entry, Fact.TIME);
        long from = of(entry).from;
        int near = own > from + window && entry + WITNESSES < impressions.end() ? 0 : 2;
        for (long later = entry + 1; near < 2 && later <= entry + WITNESSES; later++) {
            near += impressions.get(later, Fact.TIME) >= own - window ? 1 : 0;
        }
        return near < 2 ? Math.max(from, Math.min(own, impressions.get(entry + 1, Fact.TIME))) : Math.max(from, own);
    }

    void write(StateSink out) {
        stream.write(out);
        out.putLongs(new long[] {lastArrival, open ? 1 : 0, byArrival, byStream, size()});
        for (Run run : runs.subList(oldest, runs.size())) {
            out.putLongs(
                    new long[] {run.first, run.from, run.clicksFrom, run.clock, run.end, run.examples, run.clicks});
            out.putDouble(run.score);
        }
    }

    /** Checks that the runs hold the entries from {@code head} on. */
    void read(StateReader in, long head) throws IOException {
        stream.read(in);
        lastArrival = in.getLong();
        open = in.getBoolean();
        byArrival = in.getTotal();
        byStream = in.getTotal();
        long end = head;
        for (long left = in.getTotal(); left > 0; left--) {
            var run = new Run(in.getTotal(), in.getTotal(), in.getTotal(), in.getTotal());
            run.end = in.getTotal();
            run.examples = in.getCount(Integer.MAX_VALUE);
            run.clicks = in.getCount(Integer.MAX_VALUE);
            double score = Double.longBitsToDouble(in.getLong());
            run.score = score >= 0 && score <= run.examples ? score : Double.NaN;
            StateReader.require(run.first <= end && end < run.end, "its pending impressions do not add up");
            runs.add(run);
            end = run.end;
        }
        StateReader.require(end == impressions.end() && (size() > 0 || !open), "its pending impressions do not add up");
    }
}
