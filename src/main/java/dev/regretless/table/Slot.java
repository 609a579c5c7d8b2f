package dev.regretless.table;

/** One feature's state in a {@link FeatureTable}. Kept in a local variable, it is never allocated. */
public record Slot(long[] words, int start) {
    public double get(int word) {
        return Double.longBitsToDouble(words[start + word]);
    }

    /** Only for a slot that {@link FeatureTable#claim} gave. */
    public void set(int word, double value) {
        words[start + word] = Double.doubleToRawLongBits(value);
    }
}
