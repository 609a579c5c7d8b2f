package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.KeyRing;
import java.io.IOException;
import java.util.stream.LongStream;

/**
 * Joins clicks to impressions by id.
 *
 * <p>Every impression waits the whole window, clicked or not. Learning clicks sooner would put the rate too high. They
 * leave in the order they came. Times here are on the model's own clock, which stands still while the log is shut.
 */
public final class ClickJoin {
    /** How many impressions past their window, and how many clicks without one, are remembered by id. */
    private static final int REMEMBERED = 1_000_000;

    private static final int TIME = 0;
    /** An impression's flags, below the version that brought it. */
    private static final int STATE = 1;

    private static final int CLICKED = 1;
    /** Undone: it keeps its id and takes its click, but nothing is learned or counted. */
    private static final int VOID = 2;
    /** It came while the model was frozen. */
    private static final int SCORE_ONLY = 4;

    private static final int FLAG_BITS = 3;

    /** Those before {@code head} have had their window, and the rest are pending. */
    private final KeyRing impressions = new KeyRing(2, Integer.MAX_VALUE);
    /** Clicks that came before any impression. Those before {@code firstWaiting} have had their window. */
    private final KeyRing earlyClicks = new KeyRing(2, Integer.MAX_VALUE);

    private final PendingRows rows = new PendingRows();
    private final SilenceGuard guard = new SilenceGuard();
    private final Delays delays = new Delays();
    private final Example due = new Example();
    private long head;
    private long firstWaiting;
    private long joined;
    private long late;
    private long orphans;
    private long withheld;

    /** Takes each impression whose window has ended, with its label set. */
    public interface Sink {
        void accept(Example impression, long version, boolean scoreOnly);
    }

    /** Returns false for a repeat. */
    public boolean addImpression(Example impression, long now, long version, boolean undone, boolean scoreOnly) {
        if (impressions.find(impression.id()) >= 0) {
            return false;
        }
        long entry = impressions.add(impression.id());
        impressions.set(entry, TIME, now);
        impressions.set(entry, STATE, (version << FLAG_BITS) | (undone ? VOID : 0) | (scoreOnly ? SCORE_ONLY : 0));
        // The ring has the id already.
        impression.setId(0);
        rows.add(impression);
        if (!undone) {
            guard.impression(entry, now);
        }
        long early = earlyClicks.find(impressions.key(entry));
        if (early >= firstWaiting) {
            earlyClicks.set(early, STATE, CLICKED);
            join(entry, now);
        }
        return true;
    }

    /** Returns false for a repeat. */
    public boolean addClick(long id, long now) {
        long entry = impressions.find(id);
        if (earlyClicks.find(id) >= 0 || (entry >= 0 && is(entry, CLICKED))) {
            return false;
        }
        if (entry >= 0) {
            join(entry, now);
        } else {
            earlyClicks.set(earlyClicks.add(id), TIME, now);
        }
        return true;
    }

    /** Counts a learned example, from either source, towards the recent click rate. */
    public void observe(boolean click, double weight) {
        guard.observe(click, weight);
    }

    /** Lets go of everything whose window has ended. */
    public void advance(long now, long window, Sink sink) {
        expireEarlyClicks(now - window);
        for (; head < impressions.end() && impressions.get(head, TIME) + window <= now; head++) {
            SilenceGuard.Verdict verdict = guard.judge(head, impressions.get(head, TIME) + window, now, window);
            if (verdict == SilenceGuard.Verdict.WAIT) {
                break;
            }
            rows.remove(due);
            if (!is(head, VOID) && verdict == SilenceGuard.Verdict.LEARN) {
                due.setLabel(is(head, CLICKED));
                sink.accept(due, impressions.get(head, STATE) >>> FLAG_BITS, is(head, SCORE_ONLY));
            } else if (!is(head, VOID)) {
                withheld++;
            }
        }
        while (head - impressions.first() > REMEMBERED) {
            impressions.removeFirst();
        }
    }

    public JoinStatus status() {
        long waiting = earlyClicks.end() - firstWaiting;
        long bytes = rows.bytes() + impressions.bytes() + earlyClicks.bytes();
        return new JoinStatus(
                impressions.end() - head,
                waiting,
                joined,
                late,
                orphans,
                withheld,
                guard.silence(),
                delays.counts(),
                bytes);
    }

    private void join(long entry, long now) {
        impressions.set(entry, STATE, impressions.get(entry, STATE) | CLICKED);
        if (!is(entry, VOID)) {
            joined += entry >= head ? 1 : 0;
            late += entry >= head ? 0 : 1;
            delays.add(now - impressions.get(entry, TIME));
            guard.click(entry, impressions.end(), now);
        }
    }

    private void expireEarlyClicks(long through) {
        while (firstWaiting < earlyClicks.end()
                && (earlyClicks.get(firstWaiting, TIME) <= through || earlyClicks.end() - firstWaiting > REMEMBERED)) {
            orphans += earlyClicks.get(firstWaiting++, STATE) == CLICKED ? 0 : 1;
        }
        while (earlyClicks.size() > REMEMBERED) {
            earlyClicks.removeFirst();
        }
    }

    private boolean is(long entry, int flag) {
        return (impressions.get(entry, STATE) & flag) != 0;
    }

    public void write(StateSink out) {
        LongStream.of(head, firstWaiting, joined, late, orphans, withheld).forEach(out::putLong);
        impressions.write(out);
        earlyClicks.write(out);
        rows.write(out);
        guard.write(out);
        delays.write(out);
    }

    public void read(StateReader in) throws IOException {
        head = in.getLong();
        firstWaiting = in.getLong();
        joined = in.getLong();
        late = in.getLong();
        orphans = in.getLong();
        withheld = in.getLong();
        impressions.read(in);
        earlyClicks.read(in);
        StateReader.require(
                rows.read(in) == impressions.end() - head
                        && head >= impressions.first()
                        && firstWaiting >= earlyClicks.first()
                        && firstWaiting <= earlyClicks.end(),
                "its pending impressions do not add up");
        guard.read(in);
        delays.read(in);
    }
}
