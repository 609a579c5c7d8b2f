package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.feature.Features;
import dev.regretless.feature.RowVariants;
import dev.regretless.measure.anomaly.ClickTests;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Whose clicks are missing. An impression's features are not in the heap, but one byte says which <em>part</em> it is
 * in: the hash of one of its values, drawn by its id. So each part is a sample of some value's rows.
 *
 * @param expected the clicks that each part should have had
 */
public record Parts(double[] clicks, double[] expected) {

    private static final int COUNT = 256;
    /** A shortfall that leaves this share of all clicks is mild. */
    private static final double MILD = 0.6;
    /**
     * To drop for less than a near-total loss takes more evidence than an alarm does, so that a false alarm costs no
     * data.
     */
    private static final double SURE_NATS = 18;
    /** A part is whole if it has this share of its clicks, and so many nats say that it differs from the rest. */
    private static final double WHOLE = 0.8;

    private static final double NATS = 6;
    /** Whole parts count if they make up this share. A value is sampled in only some of its rows. */
    private static final double LEAST_WHOLE_SHARE = 0.03;

    Parts() {
        this(new double[COUNT], new double[COUNT]);
    }

    /** Half of the rows are drawn among the fields that the model segments by, if they have any. */
    static int of(Example row, Set<Integer> segments) {
        Features features = row.features();
        int size = RowVariants.ownSize(features);
        int drawn = (int) row.id() >>> 1;
        int[] among = segments.isEmpty() || (row.id() & 1) == 0
                ? null
                : IntStream.range(0, size)
                        .filter(i -> segments.contains(features.tag(i)))
                        .toArray();
        return size == 0
                ? 0
                : ofValue(
                        features.key(among == null || among.length == 0 ? drawn % size : among[drawn % among.length]));
    }

    /** The part of a feature's key. */
    public static int ofValue(long key) {
        return (int) (key >>> Integer.SIZE) & (COUNT - 1);
    }

    /** Whether the shortfall is both large and everywhere, as a loss in the feed would be. */
    boolean isGeneral() {
        double whole = IntStream.range(0, COUNT)
                .filter(part -> clicks[part] >= WHOLE * expected[part] && surprise(part) >= NATS)
                .mapToDouble(part -> expected[part])
                .sum();
        double allExpected = Arrays.stream(expected).sum();
        boolean sure = share() < MILD / 2 || ClickTests.surprise(share() * allExpected, allExpected) >= SURE_NATS;
        return share() < MILD && sure && whole < LEAST_WHOLE_SHARE * allExpected;
    }

    /** Whether a part lacks clearly more of its clicks than the traffic does as a whole. */
    public boolean isShort(int part) {
        return clicks[part] < share() * expected[part] && surprise(part) >= NATS;
    }

    private double surprise(int part) {
        return ClickTests.surprise(clicks[part], share() * expected[part]);
    }

    private double share() {
        return Arrays.stream(clicks).sum() / Math.max(1, Arrays.stream(expected).sum());
    }
}
