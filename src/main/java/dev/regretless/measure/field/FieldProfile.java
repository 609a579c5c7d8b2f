package dev.regretless.measure.field;

import dev.regretless.feature.Features;
import dev.regretless.feature.RowVariants;
import dev.regretless.feature.Tags;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How often and in what form each field has come in the latest sampled rows. It has two generations of rows, and
 * forgets the older when the newer is full. One thread at a time may add rows, and any may read.
 */
public final class FieldProfile {
    /** The rows of a generation. */
    public static final int GENERATION = 48;

    private static final int MAX_FIELDS = 1024;
    private static final int FIELD_BYTES = 100;

    /** A row with more features is counted at once, so that those which wait take little memory. */
    private static final int MAX_WAITING_FEATURES = 256;

    /** The bit of a tag that {@link Tags} leaves free. */
    private static final int KNOWN = 4;

    private Generation older = new Generation();
    private Generation newer = new Generation();

    /**
     * The fields of both generations, by {@link Tags#field}.
     *
     * @param complete false if there were too many fields to count, so that one which is missing may have come
     */
    public record Sample(int rows, Map<Integer, FieldUse> fields, boolean complete) {
        public FieldUse of(int field) {
            return fields.getOrDefault(field, FieldUse.NONE);
        }

        /** Returns the share of the rows that had a field. */
        public double share(int field) {
            return (double) of(field).rows() / Math.max(1, rows);
        }
    }

    private static final class Generation {
        final Map<Integer, FieldUse> fields = new HashMap<>();

        /**
         * The tags of the rows that are not in {@code fields} yet. Most are forgotten before anyone asks, and so cost
         * little.
         */
        final List<int[]> waiting = new ArrayList<>();

        int rows;
        boolean complete = true;

        void add(int[] tags) {
            rows++;
            waiting.add(tags);
            if (tags.length > MAX_WAITING_FEATURES) {
                settle();
            }
        }

        void settle() {
            waiting.forEach(this::count);
            waiting.clear();
        }

        long bytes() {
            long bytes = (long) FIELD_BYTES * fields.size();
            for (int[] tags : waiting) {
                bytes += (long) Integer.BYTES * tags.length;
            }
            return bytes;
        }

        private void count(int[] tags) {
            var row = new HashMap<Integer, FieldUse>();
            for (int tag : tags) {
                row.merge(Tags.field(tag), FieldUse.of(tag, (tag & KNOWN) != 0), FieldUse::inSameRow);
            }
            row.forEach((field, use) -> fields.merge(field, use, FieldUse::plus));
            // Ever-new names come once each, so they go first.
            for (int least = 1; fields.size() > MAX_FIELDS; least *= 2) {
                int rare = least;
                fields.values().removeIf(use -> use.rows() <= rare);
                complete &= rare == 1 && row.size() <= MAX_FIELDS / 2;
            }
        }

        void write(StateSink out) {
            settle();
            out.putLong(rows);
            out.putBoolean(complete);
            out.putLong(fields.size());
            new TreeMap<>(fields).forEach((field, use) -> {
                out.putLong(field);
                use.write(out);
            });
        }

        void read(StateReader in) throws IOException {
            rows = in.getCount(GENERATION);
            complete = in.getBoolean();
            for (int left = in.getCount(MAX_FIELDS); left > 0; left--) {
                fields.put((int) in.getLong(), FieldUse.read(in));
            }
        }
    }

    /** Whether it has yet to fill its first generation. Until then it should be given every row. */
    public boolean isYoung() {
        return older.rows == 0;
    }

    /** Adds a row's own features, and which of them the learner knows. */
    public synchronized void add(Features x, boolean[] known) {
        int[] row = new int[RowVariants.ownSize(x)];
        for (int i = 0; i < row.length; i++) {
            row[i] = x.tag(i) | (known[i] ? KNOWN : 0);
        }
        if (newer.rows == GENERATION) {
            older = newer;
            newer = new Generation();
        }
        newer.add(row);
    }

    public synchronized Sample sample() {
        older.settle();
        newer.settle();
        var fields = new HashMap<>(older.fields);
        newer.fields.forEach((field, use) -> fields.merge(field, use, FieldUse::plus));
        return new Sample(older.rows + newer.rows, fields, older.complete && newer.complete);
    }

    public synchronized void clear() {
        older = new Generation();
        newer = new Generation();
    }

    public synchronized long bytes() {
        return older.bytes() + newer.bytes();
    }

    public synchronized void write(StateSink out) {
        older.write(out);
        newer.write(out);
    }

    public synchronized void read(StateReader in) throws IOException {
        clear();
        older.read(in);
        newer.read(in);
    }
}
