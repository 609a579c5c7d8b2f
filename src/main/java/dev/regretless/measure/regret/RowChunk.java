package dev.regretless.measure.regret;

import dev.regretless.feature.Features;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Consecutive examples, packed into one array. The regret window is larger than a core's cache and would evict the
 * feature table from it, so rows are stored compactly: values are omitted if they are all 1, and keys if the row is
 * dense.
 */
final class RowChunk {
    private static final int WORDS = 1 << 13;
    private static final int ROWS = 512;

    /**
     * A row is its flags with its count above them, its offset, weight and loss, then its keys, and then its values.
     */
    private static final int HEAD_WORDS = 4;

    private static final int CLICK = 1;
    private static final int HAS_KEYS = 2;
    private static final int HAS_VALUES = 4;

    private final long[] words;
    private final int[] starts = new int[ROWS + 1];
    private final int[] features = new int[ROWS];
    private final int[] counts = new int[ROWS];
    private int size;
    private boolean shared;

    /** One example, of {@code size} features. */
    record Row(long[] words, int start, int size) {
        long key(int i) {
            return has(HAS_KEYS) ? words[start + HEAD_WORDS + i] : i;
        }

        double value(int i) {
            return has(HAS_VALUES) ? number(HEAD_WORDS + (has(HAS_KEYS) ? size : 0) + i) : 1;
        }

        boolean click() {
            return has(CLICK);
        }

        /** How many examples it counts for. */
        int count() {
            return (int) (words[start] >>> Integer.SIZE);
        }

        double offset() {
            return number(1);
        }

        double weight() {
            return number(2);
        }

        double loss() {
            return number(3);
        }

        private boolean has(int flag) {
            return (words[start] & flag) != 0;
        }

        private double number(int word) {
            return Double.longBitsToDouble(words[start + word]);
        }
    }

    /** Creates a chunk that is large enough for a first row with that many features. */
    RowChunk(int firstFeatures) {
        words = new long[Math.max(WORDS, HEAD_WORDS + 2 * firstFeatures)];
    }

    long bytes() {
        return (long) Long.BYTES * (words.length + 2 * ROWS);
    }

    int size() {
        return size;
    }

    int features(int row) {
        return features[row];
    }

    int count(int row) {
        return counts[row];
    }

    boolean hasRoomFor(Features x) {
        return size < ROWS && starts[size] + HEAD_WORDS + 2 * x.size() <= words.length;
    }

    void add(Features x, boolean click, double weight, double loss, int count) {
        int start = starts[size];
        int end = start + HEAD_WORDS;
        int flags = click ? CLICK : 0;
        if (!x.isDense()) {
            flags |= HAS_KEYS;
            x.copyKeysTo(words, end);
            end += x.size();
        }
        if (!x.isAllOnes()) {
            flags |= HAS_VALUES;
            for (int i = 0; i < x.size(); i++) {
                words[end + i] = Double.doubleToRawLongBits(x.value(i));
            }
            end += x.size();
        }
        words[start] = (long) count << Integer.SIZE | flags;
        words[start + 1] = Double.doubleToRawLongBits(x.offset());
        words[start + 2] = Double.doubleToRawLongBits(weight);
        words[start + 3] = Double.doubleToRawLongBits(loss);
        features[size] = x.size();
        counts[size] = count;
        starts[++size] = end;
    }

    /** Returns a supplier of the current rows. The chunk is not reused afterwards, so they never change. */
    Supplier<List<Row>> share() {
        shared = true;
        int rows = size;
        return () -> IntStream.range(0, rows)
                .mapToObj(row -> new Row(words, starts[row], features[row]))
                .toList();
    }

    /** Empties the chunk and returns true, unless its rows have been shared or it was sized for one very long row. */
    boolean recycle() {
        boolean reusable = !shared && words.length == WORDS;
        size = reusable ? 0 : size;
        return reusable;
    }
}
