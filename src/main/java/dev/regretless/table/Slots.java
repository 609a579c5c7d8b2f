package dev.regretless.table;

/** Where the state of each feature of one row lies in a {@link FeatureTable}. A feature not held reads as zeros. */
public final class Slots {
    /** The table's arrays. A feature names its own by number, since storing a reference costs a collector's barrier. */
    long[][] arrays = new long[0][];

    int[] array = new int[0];
    int[] starts = new int[0];

    /** The sum of words that were read only to bring them into the cache. Unused, the reads would be compiled away. */
    long fetched;

    public Slot of(int feature) {
        return new Slot(arrays[array[feature]], starts[feature]);
    }

    void begin(long[][] tableArrays, int features) {
        arrays = tableArrays;
        if (starts.length < features) {
            array = new int[features];
            starts = new int[features];
        }
    }

    /** Points the first {@code features} slots at a private copy, in which each has {@code width} words. */
    public void redirect(long[] copy, int width, int features) {
        arrays = new long[][] {copy};
        for (int i = 0; i < features; i++) {
            array[i] = 0;
            starts[i] = i * width;
        }
    }
}
