package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.learn.math.Vectors;
import dev.regretless.table.Halves;
import dev.regretless.table.KeyList;
import dev.regretless.table.Slot;
import dev.regretless.table.Slots;
import java.util.Arrays;

/**
 * The features of one row that have factors, and their sums. With u = scale × value × vector for each feature, the
 * pairs add up to (|Σu|² − Σ|u|²)/2.  For one
 * thread.
 */
final class FactorRow implements KeyList {
    static final int RANK = 16;

    /** A slot has the vector as {@link Halves}, then the linear weight and its variance, then the vector's variance. */
    static final int LINEAR = RANK / 2;

    static final int VARIANCE = LINEAR + 1;
    static final int WORDS = VARIANCE + 1;

    final Slots slots = new Slots();
    final double[] sum = new double[RANK];
    double squares;
    double linear;

    int[] groups = new int[0];
    double[] values = new double[0];

    /** Each feature's |u|². */
    double[] ownSquares = new double[0];

    private long[] keys = new long[0];
    private int size;

    @Override
    public int size() {
        return size;
    }

    @Override
    public long[] keys() {
        return keys;
    }

    /**
     * Chooses the features that have been seen often enough: so many times in the wanted groups, and so many in others.
     */
    void select(LinearRow row, int to, boolean[] wanted, double leastWanted, double leastOther) {
        int from = row.from();
        double[] least = {leastOther, leastWanted};
        if (keys.length < to - from) {
            keys = new long[to - from];
            groups = new int[to - from];
            values = new double[to - from];
            ownSquares = new double[to - from];
        }
        // The processor cannot guess which are chosen. So each is written, and the sign of its surplus counts it.
        int count = 0;
        for (int i = from; i < to; i++) {
            Term term = row.term(i);
            int group = FactorGroups.of(term.tag, term.coordinate);
            keys[count] = term.key;
            groups[count] = group;
            values[count] = row.value(i);
            double surplus = term.sightings() - least[wanted[group] ? 1 : 0];
            int enough = (int) (~Double.doubleToRawLongBits(surplus) >>> (Long.SIZE - 1));
            count += row.value(i) != 0 && term.key != Features.INTERCEPT_KEY ? enough : 0;
        }
        size = count;
    }

    /** Adds up the selected features' slots. */
    void add(double[] scales) {
        Arrays.fill(sum, 0);
        squares = 0;
        linear = 0;
        for (int i = 0; i < size; i++) {
            addFeature(i, scales);
        }
    }

    double pairs() {
        return (Vectors.dot(sum, sum) - squares) / 2;
    }

    /** Adds a feature to the {@link #sum} and {@link #squares}, and its linear weight to {@link #linear}. */
    void addFeature(int i, double[] scales) {
        Slot slot = slots.of(i);
        double scale = scales[groups[i]] * values[i];
        double even = 0;
        double odd = 0;
        for (int word = 0; word < LINEAR; word++) {
            long bits = slot.bits(word);
            double a = scale * Halves.first(bits);
            double b = scale * Halves.second(bits);
            sum[2 * word] += a;
            sum[2 * word + 1] += b;
            even += a * a;
            odd += b * b;
        }
        ownSquares[i] = even + odd;
        squares += even + odd;
        linear += values[i] * Halves.first(slot.bits(LINEAR));
    }

    /** Returns the variance of each entry of the {@link #sum}. */
    double variance(double[] scales) {
        double variance = 0;
        for (int i = 0; i < size; i++) {
            double scale = scales[groups[i]] * values[i];
            variance += scale * scale * Halves.first(slots.of(i).bits(VARIANCE));
        }
        return variance;
    }
}
