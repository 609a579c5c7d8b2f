package dev.regretless.cli.replay;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.ExampleBlock;
import dev.regretless.feature.Hashes;
import dev.regretless.input.InvalidInputException;
import dev.regretless.join.Arrival;
import dev.regretless.join.ArrivalDecision;
import dev.regretless.join.ClickJoin;
import dev.regretless.join.JoinSettings;
import dev.regretless.join.RowLog;
import dev.regretless.join.SourceMarks;
import dev.regretless.measure.Score;
import dev.regretless.model.Model;
import dev.regretless.model.RowObserver;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;

/** Puts a file's rows through a click join, so that each is learned when a service would learn it. */
final class LateLabels implements RowLog {

    private static final int RECORD_BYTES = 1 << 16;

    private final Model model;
    private final JoinSettings settings;
    private final ClickJoin join;
    private final long maxBytes;
    /** The join's log, which holds the rows that wait. The last record is still being filled. */
    private final TreeMap<Long, ExampleBatch> records = new TreeMap<>();

    private ExampleBatch filling = new ExampleBatch(RECORD_BYTES);
    private long position;

    /** The clicks that are still to come, where the file has their times. */
    private final PriorityQueue<Click> clicks = new PriorityQueue<>(Comparator.comparingLong(Click::time));

    private final ExampleBlock due = new ExampleBlock(Chunk.MAX_ROWS);
    private final Example shown = new Example();
    private final Example click = new Example();

    private record Click(long id, long time, double value) {}

    /** Rows either bring their labels, which wait for the window, or else each click comes at its own time. */
    LateLabels(Model model, Duration window, boolean labelled, long maxBytes) {
        this.model = model;
        this.settings = JoinSettings.of(model.status().settings()).forFile(window.toMillis(), labelled);
        this.join = new ClickJoin(settings);
        this.maxBytes = maxBytes;
        records.put(position, filling);
    }

    /** Scores a labelled row, which then waits. Returns its probability. */
    double show(Example given, long clickTime) {
        Example row = shown.set(given);
        row.setServed(model.show(row));
        row.setId(Hashes.pair(join.numbered(), 1));
        boolean labelled = !settings.conversions();
        if (!labelled) {
            if (row.click()) {
                clicks.add(new Click(row.id(), clickTime, row.value()));
            }
            row.setCounts(0, 0);
            row.setValue(Double.NaN);
        }
        if (!filling.hasRoomFor(row)) {
            records.headMap(join.logFrom()).clear();
            if ((long) RECORD_BYTES * records.size() + join.status().bytes() > maxBytes) {
                throw new InvalidInputException("the rows within the delay do not fit the heap. Check that the file is"
                        + " sorted by time, oldest first; or shorten the delay, or raise -Xmx in JAVA_OPTS");
            }
            filling = new ExampleBatch(RECORD_BYTES);
            records.put(++position, filling);
        }
        filling.add(row);
        join.addImpression(
                row,
                arrival(),
                new ArrivalDecision(
                        false,
                        false,
                        labelled
                                ? Double.NaN
                                : Score.ofProbability(row.served()).logit(),
                        !labelled && model.predictor().isWarm()));
        return row.served();
    }

    /** Learns what is due once all labels up to a time have come. */
    void reach(long time) {
        while (!clicks.isEmpty() && clicks.element().time <= time) {
            Click next = clicks.remove();
            click.setId(next.id);
            click.setTime(next.time);
            click.setValue(next.value);
            join.addClick(click, arrival());
        }
        join.configure(settings, new SourceMarks(time, 0, Long.MAX_VALUE, 0, true));
        join.advance(0, Integer.MAX_VALUE, this, (row, otherWeight, score, key, scoreOnly) -> {
            row.setId(0);
            row.setWeight(row.click() ? row.weight() : otherWeight);
            due.blank().set(row);
            due.add();
            if (due.isFull()) {
                learnDue();
            }
        });
        learnDue();
    }

    private void learnDue() {
        if (due.size() > 0) {
            model.take(due, RowObserver.NONE);
            due.clear();
        }
    }

    /** Leaves the delays that have been measured in the model, so that a service starts with them. */
    void finish() {
        model.takeDelaysOf(join);
    }

    private Arrival arrival() {
        return new Arrival(0, Long.MAX_VALUE / 2, position);
    }

    @Override
    public Rows next(long from) {
        Map.Entry<Long, ExampleBatch> record = requireNonNull(records.ceilingEntry(from));
        return new Rows(record.getKey(), record.getValue());
    }
}
