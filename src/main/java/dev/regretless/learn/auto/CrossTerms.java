package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import java.util.Arrays;

/**
 * Makes the terms of some pairs of fields. A list takes part with its first few members, in the order of their keys.
 * For one thread.
 */
final class CrossTerms {

    private static final int SIDES = 2 * CrossSet.PLACES;

    private final CrossSet crosses;
    private final int maxMembers;

    /** For each side, its members' keys, values and positions in their row.  */
    private final long[] keys;

    private final double[] values;
    private final int[] positions;
    private final int[] counts = new int[SIDES];

    /** Receives the positions of a term and of its two features. */
    interface Visitor {
        void accept(int term, int first, int second);
    }

    CrossTerms(CrossSet crosses, int maxMembers) {
        this.maxMembers = maxMembers;
        this.crosses = crosses;
        int size = 2 * crosses.span() * maxMembers;
        keys = new long[size];
        values = new double[size];
        positions = new int[size];
    }

    /** Adds the terms of the features in a range of {@code x}. */
    void addTerms(Features x, int from, int to, Features into) {
        for (int left = collect(x, from, to); left != 0; left &= left - 1) {
            addTermsOf(Integer.numberOfTrailingZeros(left), into);
        }
    }

    /** Notes the members of each side in a range, and returns a bit for each place that has any. */
    private int collect(Features x, int from, int to) {
        Arrays.fill(counts, 0);
        int places = 0;
        for (int i = from; i < to; i++) {
            for (int sides = crosses.possibleSides(x.tag(i)); sides != 0; sides &= sides - 1) {
                int side = Integer.numberOfTrailingZeros(sides);
                if (crosses.side(side) == x.tag(i) && counts[side] < maxMembers) {
                    int at = side * maxMembers + counts[side]++;
                    keys[at] = x.key(i);
                    values[at] = x.value(i);
                    positions[at] = i;
                    places |= 1 << (side / 2);
                }
            }
        }
        return places;
    }

    private void addTermsOf(int place, Features into) {
        int side = 2 * place;
        for (int i = 0; i < counts[side]; i++) {
            int first = side * maxMembers + i;
            for (int j = 0; j < counts[side + 1]; j++) {
                int second = (side + 1) * maxMembers + j;
                into.add(Hashes.pair(keys[first], keys[second]), CrossSet.tagOf(place), values[first] * values[second]);
            }
        }
    }

    /** Visits one place's terms in the row that was just expanded from {@code size} features. */
    void forEach(int place, int size, Visitor visitor) {
        int term = size;
        for (int before = 0; before < place; before++) {
            term += counts[2 * before] * counts[2 * before + 1];
        }
        for (int i = 0; i < counts[2 * place]; i++) {
            for (int j = 0; j < counts[2 * place + 1]; j++) {
                visitor.accept(
                        term++, positions[2 * place * maxMembers + i], positions[(2 * place + 1) * maxMembers + j]);
            }
        }
    }
}
