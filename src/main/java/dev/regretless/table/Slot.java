package dev.regretless.table;

/** One feature's state in a {@link FeatureTable}. The JIT avoids allocating it while it stays in a local variable. */
public record Slot(long[] words, int start) {

    public double get(int word) {
        return Double.longBitsToDouble(words[start + word]);
    }

    /** Sets a word. The slot must have come from {@link FeatureTable#claim}. */
    public void set(int word, double value) {
        words[start + word] = Double.doubleToRawLongBits(value);
    }

    /** Returns a word's bits, for a learner that keeps {@link Halves} in it. */
    public long bits(int word) {
        return words[start + word];
    }

    /** Returns how often the feature has been claimed, up to 65,535. It means nothing in a copy of a table. */
    public int timesSeen() {
        return start == 0 ? 0 : Shard.timesSeen(words, start - Shard.HEAD_WORDS);
    }

    /** Counts a claim as so many more sightings. */
    public void countSeen(int more) {
        Shard.countSeen(words, start - Shard.HEAD_WORDS, more);
    }

    public void setBits(int word, long bits) {
        words[start + word] = bits;
    }
}
