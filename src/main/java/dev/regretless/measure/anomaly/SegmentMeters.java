package dev.regretless.measure.anomaly;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Features;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.RowVariants;
import dev.regretless.feature.ValueNames;
import dev.regretless.measure.ScoreSums;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/**
 * The meters of one field's heaviest values. They are chosen by Space-Saving (Metwally et al. 2005), which evicts in
 * batches here: a new value starts from the highest count that was last evicted.
 */
public final class SegmentMeters {
    private static final int MAX_VALUES = 512;
    private static final int KEPT_VALUES = MAX_VALUES / 2;

    /** Counts are halved after this many arrivals, so that values which have gone make way. */
    private static final int HALVED_EVERY = 1 << 18;

    private static final int NAME_BYTES = 400;

    private final int field;
    private final Map<Long, Value> values = new LinkedHashMap<>();

    /** Requests look here to see which text they have to carry, without a lock. */
    private final Map<Long, String> names = new ConcurrentHashMap<>();

    private double evictedCount;
    private int arrivals;

    private static final class Value {
        final ValueMeter meter;
        double count;

        /** The part of the count that it started with, and may not have had. */
        double inherited;

        Value(ValueMeter meter, double count) {
            this.meter = meter;
            this.count = count;
            this.inherited = count;
        }
    }

    public SegmentMeters(int field) {
        this.field = field;
    }

    public int field() {
        return field;
    }

    public boolean hasName(long key) {
        return names.containsKey(key);
    }

    /** The text of its values, by their keys. */
    public Map<Long, String> names() {
        return Collections.unmodifiableMap(names);
    }

    public void name(ValueNames given) {
        given.byKey().forEach((key, text) -> {
            if (values.containsKey(key)) {
                names.putIfAbsent(key, text);
            }
        });
    }

    /** Counts a row's values when it arrives, which is when their text comes. */
    public void arrived(Features row, ScoreSums all) {
        for (int i = 0, size = RowVariants.ownSize(row); i < size; i++) {
            if (row.tag(i) == field) {
                count(row.key(i), all);
            }
        }
    }

    private void count(long key, ScoreSums all) {
        if (values.size() == MAX_VALUES && !values.containsKey(key)) {
            List<Long> lightest = values.entrySet().stream()
                    .sorted(Comparator.comparingDouble(it -> it.getValue().count))
                    .limit(MAX_VALUES - KEPT_VALUES)
                    .map(Map.Entry::getKey)
                    .toList();
            for (long evicted : lightest) {
                evictedCount = requireNonNull(values.remove(evicted)).count;
                names.remove(evicted);
            }
        }
        values.computeIfAbsent(key, unseen -> new Value(new ValueMeter(all), evictedCount)).count++;
        if (++arrivals == HALVED_EVERY) {
            arrivals = 0;
            evictedCount /= 2;
            for (Value value : values.values()) {
                value.count /= 2;
                value.inherited /= 2;
            }
        }
    }

    public void scored(Features row, ScoreSums sums, ScoreSums all, long now) {
        for (int i = 0, size = RowVariants.ownSize(row); i < size; i++) {
            Value value = row.tag(i) == field ? values.get(row.key(i)) : null;
            if (value != null) {
                value.meter.add(sums, all, now);
            }
        }
    }

    public void forget(long from, long to) {
        values.values().forEach(value -> value.meter.forget(from, to));
    }

    public void accept() {
        values.values().forEach(value -> value.meter.accept());
    }

    /**
     * Returns the values that have been scored: the flagged ones first, and then by surprise. {@code amend} sees each
     * with its key.
     */
    public List<SegmentValue> report(ScoreSums all, long now, BiFunction<Long, SegmentValue, SegmentValue> amend) {
        double total =
                values.values().stream().mapToDouble(value -> value.count).sum();
        return values.entrySet().stream()
                .map(it -> amend.apply(
                        it.getKey(),
                        it.getValue()
                                .meter
                                .report(
                                        names.getOrDefault(
                                                it.getKey(), "(unknown value " + Long.toHexString(it.getKey()) + ")"),
                                        (it.getValue().count - it.getValue().inherited) / total,
                                        all,
                                        now)))
                .filter(value -> value.recent().examples() > 0)
                .sorted(Comparator.comparing(SegmentValue::isFlagged)
                        .thenComparingDouble(SegmentValue::surprise)
                        .reversed())
                .toList();
    }

    public long bytes() {
        return (long) values.size() * (ValueMeter.BYTES + NAME_BYTES);
    }

    public void write(StateSink out) {
        out.putDouble(evictedCount);
        out.putLong(arrivals);
        out.putLong(values.size());
        values.forEach((key, value) -> {
            out.putLong(key);
            out.putString(names.getOrDefault(key, ""));
            out.putDouble(value.count);
            out.putDouble(value.inherited);
            value.meter.write(out);
        });
    }

    public void read(StateReader in) throws IOException {
        evictedCount = in.getSum();
        arrivals = in.getCount(HALVED_EVERY - 1);
        for (int left = in.getCount(MAX_VALUES); left > 0; left--) {
            long key = in.getLong();
            String name = FieldNames.shown(in.getString());
            if (!name.isEmpty()) {
                names.put(key, name);
            }
            var value = new Value(new ValueMeter(new ScoreSums()), in.getSum());
            value.inherited = in.getSum();
            value.meter.read(in);
            values.put(key, value);
        }
    }
}
