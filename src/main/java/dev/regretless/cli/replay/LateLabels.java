package dev.regretless.cli.replay;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Hashes;
import dev.regretless.input.InvalidInputException;
import dev.regretless.join.Arrival;
import dev.regretless.join.ArrivalDecision;
import dev.regretless.join.ClickJoin;
import dev.regretless.join.JoinSettings;
import dev.regretless.join.RowLog;
import dev.regretless.join.SourceMarks;
import dev.regretless.model.Model;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Puts a file's rows through a click join, so that each is learned when a service would learn it. */
final class LateLabels implements RowLog {

    private static final int RECORD_BYTES = 1 << 16;
    private static final ArrivalDecision LEARNED = new ArrivalDecision(false, false, Double.NaN, false);

    private final Model model;
    private final JoinSettings settings;
    private final ClickJoin join;
    private final long maxBytes;
    /** The join's log, which holds the rows that wait. The last record is still being filled. */
    private final TreeMap<Long, ExampleBatch> records = new TreeMap<>();

    private ExampleBatch filling = new ExampleBatch(RECORD_BYTES);
    private long position;

    LateLabels(Model model, Duration delay, long maxBytes) {
        this.model = model;
        this.settings = new JoinSettings(
                delay.toMillis(), 0, 0, 0, model.status().settings().downsample(), Set.of());
        this.join = new ClickJoin(settings);
        this.maxBytes = maxBytes;
        records.put(position, filling);
    }

    /** Scores a labelled row, which then waits. Returns its probability. */
    double show(Example row) {
        row.setServed(model.show(row));
        row.setId(Hashes.pair(join.numbered(), 1));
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
        join.addImpression(row, new Arrival(0, Long.MAX_VALUE / 2, position), LEARNED);
        return row.served();
    }

    /** Learns what is due once all labels up to a time have come. */
    void reach(long time) {
        join.configure(settings, new SourceMarks(time, 0, Long.MAX_VALUE, 0, true));
        join.advance(0, Integer.MAX_VALUE, this, (row, otherWeight, score, key, scoreOnly) -> {
            row.setId(0);
            row.setWeight(row.click() ? row.weight() : otherWeight);
            model.take(row);
        });
    }

    @Override
    public Rows next(long from) {
        Map.Entry<Long, ExampleBatch> record = requireNonNull(records.ceilingEntry(from));
        return new Rows(record.getKey(), record.getValue());
    }
}
