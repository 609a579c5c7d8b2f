package dev.regretless.table;

import java.lang.invoke.VarHandle;

/** One feature's state in a {@link FeatureTable}. The JIT avoids allocating it while it stays in a local variable. */
public record Slot(long[] words, int start) {
    private static final int ATTEMPTS = 2;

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

    public void setBits(int word, long bits) {
        words[start + word] = bits;
    }

    /** Two neighbouring words, as they were at one moment. */
    public record Pair(double first, double second) {}

    /**
     * Reads {@code word} and the one after it while the writer may be changing them. The first word is read before and
     * after the second, and the pair is accepted if the two readings have the same bits. After {@link #ATTEMPTS}
     * failures the result is two zeros, as for an unseen feature, so a reader never waits for the writer.
     */
    public Pair getPair(int word) {
        int at = start + word;
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            long first = words[at];
            VarHandle.loadLoadFence();
            long second = words[at + 1];
            VarHandle.loadLoadFence();
            if (words[at] == first) {
                return new Pair(Double.longBitsToDouble(first), Double.longBitsToDouble(second));
            }
        }
        return new Pair(0, 0);
    }

    /**
     * Writes {@code word} and the one after it. While the first changes, the second holds {@code interim}. So {@link
     * #getPair} gives the old pair, the new pair, or either first word with {@code interim}. The fences only restrain
     * the compiler on x86, where they need no instruction.
     */
    public void setPair(int word, double first, double second, double interim) {
        set(word + 1, interim);
        VarHandle.storeStoreFence();
        set(word, first);
        VarHandle.storeStoreFence();
        set(word + 1, second);
    }

    /**
     * Writes a numerator at {@code word} and its denominator after it. In between, the denominator is the larger of the
     * old and the new, so the ratio that {@link #getPair} gives is never further from 0 than the old or the new one.
     */
    public void setRatio(int word, double numerator, double denominator) {
        double old = get(word + 1);
        setPair(word, numerator, denominator, old > denominator ? old : denominator);
    }
}
