package dev.regretless.feature;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Products of fields. A cross has one term for each way to choose a feature from each of its fields. Where a field is
 * named twice, order does not count: two features crossed with themselves give three terms.
 */
public final class Crosses {
    /** For each cross, its fields as {@link Tags#field} gives them, sorted so that repeats are neighbours. */
    private final int[][] crosses;

    public Crosses(List<List<String>> names) {
        crosses = names.stream()
                .map(cross -> cross.stream().mapToInt(Field::tagOf).sorted().toArray())
                .toArray(int[][]::new);
    }

    /** Tells these crosses from others. */
    long hash() {
        return Stream.of(crosses)
                .mapToLong(cross -> IntStream.of(cross).asLongStream().reduce(0, Hashes::pair))
                .reduce(0, Hashes::pair);
    }

    public boolean isEmpty() {
        return crosses.length == 0;
    }

    /** How many terms {@link #append} would add. It is a double, since hostile input could overflow a long. */
    public double count(Features x) {
        double total = 0;
        for (int[] cross : crosses) {
            double terms = 1;
            int repeat = 0;
            for (int depth = 0; depth < cross.length; depth++) {
                repeat = depth > 0 && cross[depth] == cross[depth - 1] ? repeat + 1 : 0;
                terms = terms * (members(x, x.size(), cross[depth]) + repeat) / (repeat + 1);
            }
            total += terms;
        }
        return total;
    }

    /** Adds the terms after the features that are there, which must be sorted. */
    public void append(Features x) {
        int size = x.size();
        for (int[] cross : crosses) {
            var expansion = new Expansion(x, size, cross);
            if (expansion.hasTerms) {
                expansion.choose(0, 0);
            }
        }
    }

    private static int members(Features x, int size, int field) {
        int count = 0;
        for (int i = 0; i < size; i++) {
            count += Tags.field(x.tag(i)) == field ? 1 : 0;
        }
        return count;
    }

    /** Enumerates the terms of one cross for one row. */
    private static final class Expansion {
        private final Features x;
        private final int[] cross;
        private final int[][] members;
        private final int[] chosen;
        private long fieldHash;
        private boolean hasTerms = true;

        Expansion(Features x, int size, int[] cross) {
            this.x = x;
            this.cross = cross;
            this.members = new int[cross.length][];
            this.chosen = new int[cross.length];
            for (int depth = 0; depth < cross.length; depth++) {
                int field = cross[depth];
                members[depth] = new int[members(x, size, field)];
                for (int i = 0, found = 0; found < members[depth].length; i++) {
                    if (Tags.field(x.tag(i)) == field) {
                        members[depth][found++] = i;
                    }
                }
                hasTerms &= members[depth].length > 0;
                fieldHash = Hashes.pair(fieldHash, field);
            }
        }

        void choose(int depth, int first) {
            if (depth == cross.length) {
                addTerm();
                return;
            }
            boolean repeated = depth + 1 < cross.length && cross[depth + 1] == cross[depth];
            for (int m = first; m < members[depth].length; m++) {
                chosen[depth] = members[depth][m];
                choose(depth + 1, repeated ? m : 0);
            }
        }

        private void addTerm() {
            long key = fieldHash;
            double value = 1;
            boolean linear = false;
            for (int i : chosen) {
                key = Hashes.pair(key, x.key(i));
                value *= x.value(i);
                linear |= Tags.isLinear(x.tag(i));
            }
            x.add(key, Tags.of(fieldHash, linear ? Tags.NUMERIC : Tags.CATEGORY), value);
            Map<Long, FeatureName> names = x.names();
            if (names != null) {
                names.put(
                        key,
                        Arrays.stream(chosen)
                                .mapToObj(i -> requireNonNull(names.get(x.key(i))))
                                .reduce(FeatureName::crossedWith)
                                .orElseThrow());
            }
        }
    }
}
