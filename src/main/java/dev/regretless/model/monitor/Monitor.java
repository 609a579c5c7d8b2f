package dev.regretless.model.monitor;

import dev.regretless.feature.Example;
import dev.regretless.feature.Field;
import dev.regretless.feature.ValueNames;
import dev.regretless.join.Parts;
import dev.regretless.measure.Score;
import dev.regretless.measure.ScoreSums;
import dev.regretless.measure.TopTenth;
import dev.regretless.measure.anomaly.Anomaly;
import dev.regretless.measure.anomaly.AnomalySearch;
import dev.regretless.measure.anomaly.Period;
import dev.regretless.measure.anomaly.SegmentMeters;
import dev.regretless.measure.anomaly.SegmentValue;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Receipt;
import dev.regretless.model.RowObserver;
import dev.regretless.model.TimedEvent;
import dev.regretless.state.Section;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The record of what a model has served and been sent: its history, its operators' actions and its segments. It is fed
 * by the log, so every replica has the same. It is stored beside the model and outside its checksums, and a restore
 * does not replace it, since what was undone has still happened. Any thread may read it.
 */
public final class Monitor implements RowObserver {
    private static final Section SECTION = new Section("monitor", 1);
    private static final Section TOPS = new Section("top-tenth", 1);
    private static final Section EDGES = new Section("edges", 1);
    private static final int MAX_ACTIONS = 1000;
    private static final int ACTION_BYTES = 200;
    private static final int MAX_SEGMENTS = 64;
    private static final int RECENT_MINUTES = 15;

    /** An anomaly is current until this many minutes with examples have followed it. */
    private static final int CURRENT_MINUTES = 30;

    /** The minutes that are searched for current anomalies. They include the longest one and its usual minutes. */
    private static final int SEARCHED_MINUTES = 480;

    /**
     * Values share the parts of held impressions by hash, so a part speaks only for a common value, and with some
     * clicks.
     */
    private static final double LEAST_HELD_SHARE = 0.02;

    private static final double LEAST_HELD_CLICKS = 5;

    private final History history;
    private final TopTenth top = new TopTenth();
    private final Deque<Action> actions = new ArrayDeque<>();
    private final ScoreSums all = new ScoreSums();
    private final ScoreSums row = new ScoreSums();
    private volatile List<SegmentMeters> segments = List.of();
    private volatile long bytes;
    private List<String> segmented = List.of();
    private long now;

    /** The join's count before the present event. */
    private long withheld;
    /** As the join had them after the last event. */
    private @Nullable Parts held;

    /** The part of the record that lies in a range of time. All lists are oldest first. */
    public record Report(List<Period> minutes, List<Period> hours, List<Action> actions, List<Anomaly> anomalies) {}

    /** Takes how far back undo reaches. */
    public Monitor(Duration reach) {
        history = new History(reach);
    }

    /** Takes the fields that the model segments by. Those that it had before keep their meters. */
    public synchronized void segmentBy(List<String> fields) {
        if (!fields.equals(segmented)) {
            segmented = fields;
            segments = fields.stream()
                    .map(name -> segment(name).orElseGet(() -> new SegmentMeters(Field.tagOf(name))))
                    .toList();
        }
    }

    @Override
    public synchronized void begin(long time, ModelStatus before, long impressions) {
        now = time;
        withheld = before.join().withheld();
        history.begin(time, before.version(), impressions);
    }

    @Override
    public void arrived(Example example) {
        if (!segments.isEmpty()) {
            synchronized (this) {
                segments.forEach(segment -> segment.arrived(example.features(), all));
            }
        }
    }

    @Override
    public synchronized void scored(Example example, double otherWeight, Score score, long key) {
        row.set(example, otherWeight, score);
        all.add(row);
        history.add(row, top.add(score.probability(), row.weight()), key);
        for (SegmentMeters segment : segments) {
            segment.scored(example.features(), row, all, now);
        }
    }

    /** Ends an event that the model has taken. */
    public synchronized void applied(TimedEvent timed, Receipt receipt, Model model) {
        segmentBy(model.status().settings().segments());
        held = model.status().join().heldParts();
        history.withhold(model.status().join().withheld() - withheld, model.impressionsReleased() - 1);
        if (timed.event() instanceof Event.Rows rows) {
            segments.forEach(segment -> segment.name(rows.values()));
        } else if (timed.event() instanceof Event.AcceptFeeds) {
            segments.forEach(SegmentMeters::accept);
        }
        end(timed, receipt, 0);
    }

    /** Ends a restore, which has brought a state that was stored at {@code storedVersion}. */
    public synchronized void restored(
            TimedEvent timed, Event.Restore restore, Receipt receipt, long storedVersion, Model model) {
        Event.Cause cause = restore.cause();
        if (cause == Event.Cause.ROLLBACK || cause == Event.Cause.TAKE_BACK) {
            forget(receipt.version(), storedVersion, new EventRange(false, storedVersion, receipt.version() - 1));
        } else if (restore.undone().after() < restore.undone().through()) {
            forget(receipt.version(), receipt.version() - 1, restore.undone());
        }
        if (cause.isRebuilt()) {
            long more = model.status().join().withheld() - withheld;
            history.release(-more);
            history.withhold(more, model.impressionsReleased() - 1);
        }
        if (cause == Event.Cause.UPLOAD || cause == Event.Cause.TAKE_BACK) {
            history.forgetImpressions();
        }
        end(timed, receipt, storedVersion);
    }

    private void forget(long version, long buildsOn, EventRange undone) {
        List<Period> minutes = history.markUndone(version, buildsOn, undone);
        if (!minutes.isEmpty()) {
            segments.forEach(segment -> segment.forget(
                    minutes.get(0).from(), minutes.get(minutes.size() - 1).to()));
        }
    }

    private void end(TimedEvent timed, Receipt receipt, long storedVersion) {
        history.end(receipt.version());
        if (receipt.accepted() > 0) {
            Action.of(timed, receipt.version(), storedVersion).ifPresent(actions::addLast);
        }
        if (actions.size() > MAX_ACTIONS) {
            actions.removeFirst();
        }
        countBytes();
    }

    private void countBytes() {
        long sum = history.bytes() + top.bytes() + (long) ACTION_BYTES * actions.size();
        for (SegmentMeters segment : segments) {
            sum += segment.bytes();
        }
        bytes = sum;
    }

    public long bytes() {
        return bytes;
    }

    /** Returns the version before the latest freeze, unless there was none or an unfreeze has learned its rows. */
    public synchronized OptionalLong versionBeforeFreeze() {
        OptionalLong before = OptionalLong.empty();
        for (Action action : actions) {
            if (action.action().equals("freeze")) {
                before = OptionalLong.of(action.version() - 1);
            } else if (action.action().equals("unfreeze") && !action.detail().isEmpty()) {
                before = OptionalLong.empty();
            }
        }
        return before;
    }

    /** Whether it has the text of a segmented field's value. It takes no lock. */
    public boolean hasName(long key) {
        return segments.stream().anyMatch(segment -> segment.hasName(key));
    }

    /** Returns the texts that it has and that another lacks. It takes no lock. */
    public ValueNames namesMissingFrom(Monitor other) {
        return new ValueNames(segments.stream()
                .filter(segment -> other.segments.stream().anyMatch(theirs -> theirs.field() == segment.field()))
                .flatMap(segment -> segment.names().entrySet().stream())
                .filter(name -> !other.hasName(name.getKey()))
                .limit(ValueNames.MAX)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, again) -> first)));
    }

    /** Returns what overlaps a range of epoch milliseconds, with both ends included. */
    public Report report(long from, long to) {
        Report whole;
        synchronized (this) {
            whole = new Report(history.minutes(), history.hours(), List.copyOf(actions), List.of());
        }
        return new Report(
                whole.minutes.stream().filter(it -> it.overlaps(from, to)).toList(),
                whole.hours.stream().filter(it -> it.overlaps(from, to)).toList(),
                whole.actions.stream()
                        .filter(it -> it.time() >= from && it.time() <= to)
                        .toList(),
                anomaliesIn(whole.minutes)
                        .filter(it -> it.period().overlaps(from, to))
                        .toList());
    }

    /**
     * Returns the latest minutes that have examples and are not undone, as one period, or nothing if there are none.
     */
    public synchronized Optional<Period> recent() {
        List<Period> minutes = history.scoredMinutes(RECENT_MINUTES, false);
        return minutes.isEmpty() ? Optional.empty() : Optional.of(Period.of(minutes));
    }

    /** Returns the latest anomalies that are neither undone nor accepted, oldest first. */
    public List<Anomaly> currentAnomalies() {
        List<Period> minutes;
        synchronized (this) {
            minutes = history.scoredMinutes(SEARCHED_MINUTES, true);
        }
        long after = minutes.size() > CURRENT_MINUTES
                ? minutes.get(minutes.size() - CURRENT_MINUTES - 1).afterVersion()
                : -1;
        return anomaliesIn(minutes)
                .filter(it -> !it.undone() && !it.accepted() && it.period().throughVersion() > after)
                .toList();
    }

    private Stream<Anomaly> anomaliesIn(List<Period> minutes) {
        List<Long> accepts;
        synchronized (this) {
            accepts = actions.stream()
                    .filter(it -> it.action().equals("accept-feeds"))
                    .map(Action::version)
                    .toList();
        }
        return AnomalySearch.in(minutes, accepts).stream().map(this::located);
    }

    private synchronized Anomaly located(Anomaly anomaly) {
        return history.located(anomaly);
    }

    /** Returns a field's values, the most surprising first. */
    public synchronized List<SegmentValue> values(String field) {
        return segment(field)
                .map(segment -> segment.report(all, now, this::withHeld))
                .orElse(List.of());
    }

    private SegmentValue withHeld(long key, SegmentValue value) {
        int part = Parts.ofValue(key);
        return held == null || value.share() < LEAST_HELD_SHARE || held.expected()[part] < LEAST_HELD_CLICKS
                ? value
                : value.withHeld(held.clicks()[part] / held.expected()[part], held.isShort(part));
    }

    private Optional<SegmentMeters> segment(String field) {
        return segments.stream()
                .filter(segment -> segment.field() == Field.tagOf(field))
                .findAny();
    }

    public void write(StateSink out) {
        SECTION.begin(out);
        out.putLong(now);
        all.write(out);
        history.write(out);
        out.putLong(actions.size());
        actions.forEach(action -> action.write(out));
        out.putLong(segments.size());
        for (SegmentMeters segment : segments) {
            out.putLong(segment.field());
            segment.write(out);
        }
        TOPS.begin(out);
        top.write(out);
        history.writeTops(out);
        EDGES.begin(out);
        history.writeEdges(out);
    }

    /** Loads a stored monitor into this new one, if one comes next. */
    public Monitor read(StateReader in) throws IOException {
        if (!SECTION.enter(in)) {
            return this;
        }
        now = in.getLong();
        all.read(in);
        history.read(in);
        for (int left = in.getCount(MAX_ACTIONS); left > 0; left--) {
            actions.add(Action.read(in));
        }
        var stored = new ArrayList<SegmentMeters>();
        for (int left = in.getCount(MAX_SEGMENTS); left > 0; left--) {
            stored.add(new SegmentMeters((int) in.getLong()));
            stored.get(stored.size() - 1).read(in);
        }
        segments = stored;
        if (TOPS.enter(in)) {
            top.read(in);
            history.readTops(in);
        }
        if (EDGES.enter(in)) {
            history.readEdges(in);
        }
        countBytes();
        return this;
    }
}
