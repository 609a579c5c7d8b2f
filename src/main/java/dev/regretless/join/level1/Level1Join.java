package dev.regretless.join.level1;

import dev.regretless.feature.Example;
import dev.regretless.join.Arrival;
import dev.regretless.join.ClickJoin;
import dev.regretless.join.Delays;
import dev.regretless.join.FeedStatus;
import dev.regretless.join.Handling;
import dev.regretless.join.Handover;
import dev.regretless.join.Join;
import dev.regretless.join.JoinSettings;
import dev.regretless.join.JoinStatus;
import dev.regretless.join.RowLog;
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
public final class Level1Join implements Join {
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
    private final KeyRing impressions = new KeyRing(2, KeyRing.MAX_CAPACITY);
    /** Clicks that came before any impression. Those before {@code firstWaiting} have had their window. */
    private final KeyRing earlyClicks = new KeyRing(2, KeyRing.MAX_CAPACITY);

    private final HeapRows rows = new HeapRows();
    private final SilenceGuard guard = new SilenceGuard();
    private final Delays delays = new Delays();
    private final Example due = new Example();
    private long head;
    private long firstWaiting;
    private long joined;
    private long late;
    private long orphans;
    private long withheld;
    private JoinSettings settings;

    public Level1Join(JoinSettings settings) {
        this.settings = settings;
    }

    @Override
    public void configure(JoinSettings changed) {
        settings = changed;
    }

    @Override
    public boolean addImpression(Example impression, Arrival arrival, Handling handling) {
        long now = arrival.elapsed();
        boolean undone = handling.undone();
        if (impressions.find(impression.id()) >= 0) {
            return false;
        }
        long entry = impressions.add(impression.id());
        impressions.set(entry, TIME, now);
        impressions.set(
                entry,
                STATE,
                (handling.version() << FLAG_BITS) | (undone ? VOID : 0) | (handling.scoreOnly() ? SCORE_ONLY : 0));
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

    @Override
    public boolean addClick(Example click, Arrival arrival) {
        long id = click.id();
        long now = arrival.elapsed();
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

    @Override
    public void observeLabels(Example row, double otherWeight, double probability, long wallTime) {
        guard.observe(row.click(), row.click() ? row.weight() : otherWeight);
    }

    @Override
    public void advance(long now, long quota, RowLog log, Sink sink) {
        long window = settings.window();
        expireEarlyClicks(now - window);
        for (; head < impressions.end() && impressions.get(head, TIME) + window <= now; head++) {
            SilenceGuard.Verdict verdict = guard.judge(head, impressions.get(head, TIME) + window, now, window);
            if (verdict == SilenceGuard.Verdict.WAIT) {
                break;
            }
            rows.remove(due);
            if (!is(head, VOID) && verdict == SilenceGuard.Verdict.LEARN) {
                due.setLabel(is(head, CLICKED));
                guard.observe(due.click(), due.weight());
                sink.accept(due, due.weight(), impressions.get(head, STATE) >>> FLAG_BITS, is(head, SCORE_ONLY));
            } else if (!is(head, VOID)) {
                withheld++;
            }
        }
        while (head - impressions.first() > REMEMBERED) {
            impressions.removeFirst();
        }
    }

    @Override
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
                bytes,
                (double) late,
                false,
                FeedStatus.ofSilence(guard.silence()));
    }

    /** Moves everything into a join of the newest kind. This one must not be used afterwards. */
    public ClickJoin handOver(Arrival now) {
        var handover = new Handover(status(), guard.recentClicks(), guard.recentExamples(), now, settings);
        for (long entry = impressions.first(); entry < impressions.end(); entry++) {
            if (entry >= head) {
                rows.remove(due);
            }
            due.setId(impressions.key(entry));
            var handling = new Handling(0, is(entry, VOID), is(entry, SCORE_ONLY), Double.NaN, false);
            handover.addImpression(due, impressions.get(entry, TIME), handling, is(entry, CLICKED), entry >= head);
        }
        for (long entry = earlyClicks.first(); entry < earlyClicks.end(); entry++) {
            handover.addEarlyClick(
                    earlyClicks.key(entry),
                    earlyClicks.get(entry, TIME),
                    earlyClicks.get(entry, STATE) == CLICKED,
                    entry >= firstWaiting);
        }
        return handover.finish();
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

    @Override
    public void write(StateSink out) {
        LongStream.of(head, firstWaiting, joined, late, orphans, withheld).forEach(out::putLong);
        impressions.write(out);
        earlyClicks.write(out);
        rows.write(out);
        guard.write(out);
        delays.write(out);
    }

    @Override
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
