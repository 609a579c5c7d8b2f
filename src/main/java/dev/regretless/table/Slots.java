package dev.regretless.table;

/** The location in a {@link FeatureTable} of each feature of one row. An absent feature reads as zeros. */
public final class Slots {
    /** The table's arrays. Features refer to them by index, because storing a reference costs a GC write barrier. */
    long[][] arrays = new long[0][];

    int[] array = new int[0];
    int[] starts = new int[0];

    /** The sum of the words that were loaded only as a prefetch. Storing it keeps the JIT from removing the loads. */
    long fetched;

    public Slot of(int feature) {
        return new Slot(arrays[array[feature]], starts[feature]);
    }

    /** Whether a feature was found. */
    public boolean holds(int feature) {
        return starts[feature] != 0;
    }

    void begin(long[][] tableArrays, int features) {
        arrays = tableArrays;
        if (starts.length < features) {
            array = new int[features + features / 4];
            starts = new int[array.length];
        }
    }
}
