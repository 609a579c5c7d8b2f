package dev.regretless.model.monitor;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Feed;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.InputLimits;
import dev.regretless.feature.ValueNames;
import dev.regretless.join.Arrival;
import dev.regretless.join.RowLog;
import dev.regretless.measure.anomaly.SegmentValue;
import dev.regretless.model.Delivery;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.Model;
import dev.regretless.model.Receipt;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateWriter;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** A model with a monitor, on a clock that starts in 1970 and that the test moves. */
final class WatchedModel {
    static final long MINUTE = 60_000;

    private final Model model;
    private Monitor monitor = new Monitor(Duration.ofHours(2));
    private long now;

    WatchedModel(String settings) {
        model = new Model(Rows.settings(settings));
        monitor.segmentBy(model.status().settings().segments());
    }

    Monitor monitor() {
        return monitor;
    }

    void pass(long millis) {
        now += millis;
    }

    void apply(Event event) {
        var timed = new TimedEvent(now, event);
        monitor.applied(
                timed,
                model.apply(timed, new Delivery(Arrival.NO_LOG, RowLog.NONE, List.of(), () -> {}, monitor)),
                model);
    }

    long version() {
        return model.status().version();
    }

    /** Tells the monitor of a restore. The model only counts it. */
    void restore(Event.Cause cause, EventRange undone, long storedVersion) {
        var restore = new Event.Restore(cause, "pin", "", 0, undone);
        model.announce(now, monitor);
        model.takeOverFrom(model, Event.Cause.UNDO);
        monitor.restored(new TimedEvent(now, restore), restore, new Receipt(1, 0, version()), storedVersion, model);
    }

    void send(Feed feed, List<String> lines) {
        ModelSettings settings = model.status().settings();
        var hasher = new FeatureHasher(settings.features(), InputLimits.DEFAULT);
        var values = new ValueNames.Collector(settings.segments(), monitor::hasName);
        hasher.collectValues(values);
        apply(new Event.Rows(feed, 0, Rows.batch(hasher, feed, lines), FieldNames.NONE, values.names()));
    }

    /** Sends a batch of examples at the start of each of some minutes. */
    void minutes(int count, Supplier<List<String>> examples) {
        for (int minute = 0; minute < count; minute++) {
            send(Feed.EXAMPLES, examples.get());
            pass(MINUTE);
        }
    }

    Monitor.Report report() {
        return monitor.report(0, Long.MAX_VALUE);
    }

    List<String> flagged(String field) {
        return monitor.values(field).stream()
                .filter(SegmentValue::isFlagged)
                .map(it -> it.value() + " " + it.status())
                .toList();
    }

    byte[] stored() {
        return StateWriter.toBytes(FormatLevel.NEWEST, monitor::write);
    }

    void restart() throws IOException {
        monitor = StateReader.read(ByteBuffer.wrap(stored()), new Monitor(Duration.ofHours(2))::read);
        monitor.segmentBy(model.status().settings().segments());
    }
}
