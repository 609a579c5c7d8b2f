package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.join.Impressions.Fact;
import dev.regretless.state.StateReader;
import java.io.IOException;

/** Fills a new join with what an earlier release stored. Impressions are given oldest first. */
public final class JoinLoader {

    /** How many stages of delay {@link #readLateClicks} expects. */
    public static final int STAGES = DelayStages.COUNT;

    private final JoinState join;

    /** What a join has counted. The names are those of {@link JoinStatus}. */
    public record Counts(
            long joined,
            long late,
            double estimatedLate,
            long withheld,
            long[] delays,
            long futureTimes,
            long impressionsSinceClick) {}

    JoinLoader(JoinState join) {
        this.join = join;
    }

    /** Gives the first impression a number other than 0. */
    public void startAt(long entry) {
        join.impressions.ids().startAt(entry);
        join.head = entry;
    }

    /** {@code clickDelay} is negative if it has had no click, and beyond the window if that was late. */
    public void add(
            Example row, Arrival arrival, ArrivalDecision decision, long clickDelay, boolean pending, boolean dropped) {
        long window = join.settings.window();
        long entry = join.impressions.add(row, arrival, decision);
        join.impressions.set(entry, Fact.FAMILIAR, 1);
        join.impressions.set(entry, Fact.DROPPED, dropped ? 1 : 0);
        if (clickDelay > window) {
            join.impressions.set(
                    entry, Fact.CLICK, Impressions.LATE + join.settings.stages().of(clickDelay));
        } else if (clickDelay >= 0) {
            join.impressions.set(entry, Fact.CLICK, Impressions.IN_TIME + ClickCurve.NO_BIN);
            join.counts.addClicked(entry);
        }
        if (pending) {
            join.runs.add(entry, decision.warm(), Long.MAX_VALUE, window);
        } else {
            join.head = entry + 1;
        }
    }

    /** Takes the features of the pending impressions that have been added since the last call, which are in no log. */
    public void carry(ExampleBatch rows) {
        join.rows.carry(rows);
    }

    public void setCounts(Counts counts) {
        join.counts.joined = counts.joined;
        join.counts.late = counts.late;
        join.counts.estimatedLate = counts.estimatedLate;
        join.counts.dropped = counts.withheld;
        join.counts.delays = counts.delays;
        join.counts.futureTimes = counts.futureTimes;
        join.counts.impressionsSinceClick = counts.impressionsSinceClick;
    }

    /** Starts the healthy past of impressions, or of labelled examples. */
    public void setPast(boolean ofLabels, double examples, double clicks) {
        (ofLabels ? join.labels.baseline() : join.guard.baseline())
                .add(examples, clicks, examples, clicks, Double.NaN, 0);
    }

    /** This and the next three read a part in today's stored form. */
    public void readEarlyClicks(StateReader in) throws IOException {
        join.earlyClicks.read(in);
    }

    public void readCurve(StateReader in) throws IOException {
        join.guard.curve().read(in);
    }

    public void readSample(StateReader in) throws IOException {
        join.sample.read(in);
    }

    public void readLateClicks(StateReader in) throws IOException {
        join.lateClicks.read(in);
    }
}
