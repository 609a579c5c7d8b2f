package dev.regretless.feature;

/** Where the state of each feature of one row lies in a {@link FeatureTable}. A feature not held reads as zeros. */
public final class Slots {
    private long[][] arrays = new long[0][];
    private int[] starts = new int[0];

    public double get(int feature, int word) {
        return Double.longBitsToDouble(arrays[feature][starts[feature] + word]);
    }

    /** Only for slots that {@link FeatureTable#claim} filled. */
    public void set(int feature, int word, double value) {
        arrays[feature][starts[feature] + word] = Double.doubleToRawLongBits(value);
    }

    void reserve(int features) {
        if (starts.length < features) {
            arrays = new long[features][];
            starts = new int[features];
        }
    }

    void point(int feature, long[] array, int start) {
        arrays[feature] = array;
        starts[feature] = start;
    }
}
