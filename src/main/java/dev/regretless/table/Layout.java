package dev.regretless.table;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where a {@link FeatureTable}'s slots were at one moment: each shard's array, and its number of slots. After the
 * shards' arrays comes one of zeros, which is read for features that are not in the table.
 *
 * @param newer slots that take the place of those in the shards, while a {@link TableCopy} is being changed
 */
record Layout(
        Placement placement,
        long[][] arrays,
        int[] slots,
        @Nullable Shard newer) {
    static final int ABSENT = FeatureTable.SHARDS;
    private static final int NEWER = ABSENT + 1;

    static Layout of(Placement placement, Shard[] shards, int stride) {
        var layout = new Layout(placement, new long[ABSENT + 1][], new int[ABSENT], null);
        Arrays.setAll(layout.arrays, s -> s == ABSENT ? new long[stride] : shards[s].words());
        Arrays.setAll(layout.slots, s -> shards[s].slots());
        return layout;
    }

    /** Returns this layout as it will be once the slots of {@code changed}, which must stay as they are, are in it. */
    Layout with(Shard changed) {
        long[][] all = Arrays.copyOf(arrays, NEWER + 1);
        all[NEWER] = changed.words();
        return new Layout(placement, all, slots, changed);
    }

    /** Corrects the slots that were found in the shards, for the features that have a newer one or have left. */
    void preferNewer(KeyList x, Slots found) {
        for (int i = 0; newer != null && i < x.size(); i++) {
            int at = newer.probe(x.key(i));
            if (arrays[NEWER][at] != 0) {
                boolean evicted = Shard.isMarked(arrays[NEWER], at);
                found.array[i] = evicted ? ABSENT : NEWER;
                found.starts[i] = evicted ? 0 : at + Shard.HEAD_WORDS;
            }
        }
    }
}
