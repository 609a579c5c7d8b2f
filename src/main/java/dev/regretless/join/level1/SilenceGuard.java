package dev.regretless.join.level1;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;

/**
 * Keeps a broken click feed from being learned as a run of non-clicks.
 *
 * <p>A silence is a run of impressions during which no click came, where the recent rate predicted 50 or more. That
 * alone proves nothing, since feeds send in batches. So impressions that fall due during a silence wait. If its clicks
 * turn up, all is learned as usual. If they have not by the end of its first impression's window, they are lost, and
 * every impression whose window overlapped the silence is dropped, clicked or not, since keeping only the clicked ones
 * would bias the rate the other way. A silence much shorter than the window can have cost earlier impressions little,
 * so it holds up and drops only its own.
 */
final class SilenceGuard {
    private static final double SURE = 50;
    /** From here, on thin traffic, impressions wait to see whether the silence reaches {@link #SURE}. */
    private static final double DOUBTFUL = 10;

    private static final double RATE_MEMORY_CLICKS = 200;
    private static final double MIN_RATE_CLICKS = 10;
    private static final double BRIEF_SHARE_OF_WINDOW = 0.05;
    private static final double RECOVERED_SHARE = 0.25;

    enum Verdict {
        LEARN,
        WAIT,
        DROP
    }

    /** Impressions {@code first} to {@code end}, the latter left out. */
    private static final class Run {
        long first;
        long end = Long.MAX_VALUE;
        long startTime;
        long endTime;
        double expected;
        long clicks;
        boolean lost;
    }

    /** Silences that have ended and are still in doubt, by their first impression. */
    private final TreeMap<Long, Run> ended = new TreeMap<>();
    /** The impressions since the last click. Its end time is that of the latest one. */
    private Run current = new Run();

    private double recentClicks;
    private double recentExamples;

    void observe(boolean click, double weight) {
        double keep = click ? 1 - Math.min(weight, 1) / RATE_MEMORY_CLICKS : 1;
        recentClicks = recentClicks * keep + (click ? weight : 0);
        recentExamples = recentExamples * keep + weight;
    }

    void impression(long entry, long now) {
        if (current.expected == 0) {
            current.first = entry;
            current.startTime = now;
        }
        current.endTime = now;
        current.expected += recentClicks < MIN_RATE_CLICKS ? 0 : recentClicks / recentExamples;
    }

    void click(long entry, long nextEntry, long now) {
        if (current.expected >= SURE) {
            current.end = nextEntry;
            current.endTime = now;
            ended.put(current.first, current);
            // If the rate has really fallen for good, a few such silences bring the estimate down to it.
            recentExamples *= current.lost ? 2 : 1;
        }
        current = new Run();
        Map.Entry<Long, Run> run = ended.floorEntry(entry);
        if (run != null && entry < run.getValue().end) {
            run.getValue().clicks++;
        }
    }

    /** What to do with the oldest pending impression, whose window ended at {@code dueTime}. */
    Verdict judge(long entry, long dueTime, long now, long window) {
        for (Iterator<Run> runs = ended.values().iterator(); runs.hasNext(); ) {
            Run run = runs.next();
            boolean brief = (double) (run.endTime - run.startTime) < BRIEF_SHARE_OF_WINDOW * (double) window;
            boolean recovered = !run.lost && (double) run.clicks >= (brief ? 1 : RECOVERED_SHARE * run.expected);
            if (recovered || entry >= run.end) {
                runs.remove();
            } else if (entry >= run.first || (!brief && dueTime >= run.startTime)) {
                return settle(run, now, window);
            }
        }
        if (current.expected >= SURE && dueTime >= current.startTime) {
            return settle(current, now, window);
        }
        boolean flowing = now < current.endTime + window;
        return current.expected >= DOUBTFUL && dueTime >= current.startTime && flowing ? Verdict.WAIT : Verdict.LEARN;
    }

    private static Verdict settle(Run run, long now, long window) {
        run.lost |= now >= run.startTime + window;
        return run.lost ? Verdict.DROP : Verdict.WAIT;
    }

    /** The clicks expected since the last one, if they make a silence, or else 0. */
    double silence() {
        return current.expected >= SURE ? current.expected : 0;
    }

    double recentClicks() {
        return recentClicks;
    }

    double recentExamples() {
        return recentExamples;
    }

    void write(StateSink out) {
        out.putDouble(recentClicks);
        out.putDouble(recentExamples);
        out.putLong(ended.size());
        ended.values().forEach(run -> write(out, run));
        write(out, current);
    }

    private static void write(StateSink out, Run run) {
        out.putLong(run.first);
        out.putLong(run.end);
        out.putTime(run.startTime);
        out.putTime(run.endTime);
        out.putDouble(run.expected);
        out.putLong(run.clicks);
        out.putBoolean(run.lost);
    }

    void read(StateReader in) throws IOException {
        recentClicks = in.getDouble();
        recentExamples = in.getDouble();
        for (int left = in.getCount(Integer.MAX_VALUE); left > 0; left--) {
            Run run = readRun(in);
            ended.put(run.first, run);
        }
        current = readRun(in);
    }

    private static Run readRun(StateReader in) throws IOException {
        var run = new Run();
        run.first = in.getLong();
        run.end = in.getLong();
        run.startTime = in.getLong();
        run.endTime = in.getLong();
        run.expected = in.getDouble();
        run.clicks = in.getLong();
        run.lost = in.getBoolean();
        return run;
    }
}
