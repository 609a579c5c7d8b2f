package dev.regretless.support;

import dev.regretless.feature.Hashes;
import dev.regretless.learn.math.Logistic;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Click logs whose true probabilities are known. Each has the same {@link #FIELDS}, with skewed popularity. */
public final class SimulatedLog {
    public static final List<String> FIELDS = List.of("user", "item", "age", "topic", "hour", "device", "city", "slot");

    private static final int RANK = 6;
    private static final int FAVOURITES = 12;

    /** What there is to learn beyond one effect for each value. */
    public enum Kind {
        /** Nothing. */
        ADDITIVE,
        /** Users like items by a product of low rank. A pair seldom comes twice, so only factors can learn it. */
        TASTE,
        /** Each user comes back to a few items, and likes some of them. Only a cross can learn it. */
        HABIT,
        /** Every effect is drawn anew at the middle of the log. */
        SHIFT,
        /** Now and then one topic's effect is drawn anew. */
        JUMPS,
        /** Every effect moves all the time, and is forgotten in about 50,000 rows. */
        WALK
    }

    private final Kind kind;
    private final int rows;
    private final long seed;
    private final int[] sizes;

    public SimulatedLog(Kind kind, int rows, int users, int items, long seed) {
        this.kind = kind;
        this.rows = rows;
        this.seed = seed;
        this.sizes = new int[] {users, items, 7, 20, 24, 4, 200, 6};
    }

    /** The logs at the size of the accuracy page. */
    public static SimulatedLog full(Kind kind, long seed) {
        return switch (kind) {
            case TASTE -> new SimulatedLog(kind, 1_000_000, 3000, 2000, seed);
            case HABIT -> new SimulatedLog(kind, 150_000, 1000, 4000, seed);
            case ADDITIVE -> new SimulatedLog(kind, 300_000, 3000, 2000, seed);
            case SHIFT, JUMPS, WALK -> new SimulatedLog(kind, 60_000, 200, 100, seed);
        };
    }

    /** Writes the log with the arguments KIND and SEED as CSV. */
    public static void main(String[] arguments) {
        System.out.print(full(Kind.valueOf(arguments[0].toUpperCase(Locale.ROOT)), Long.parseLong(arguments[1]))
                .csv());
    }

    public String csv() {
        var random = new SplittableRandom(seed);
        var text = new StringBuilder("click," + String.join(",", FIELDS) + "\n");
        for (int t = 0; t < rows; t++) {
            int[] values = IntStream.range(0, sizes.length)
                    .map(field -> draw(field, random.nextDouble()))
                    .toArray();
            if (kind == Kind.HABIT) {
                values[1] = draw(1, new SplittableRandom(hash(-1, values[0], random.nextInt(FAVOURITES))).nextDouble());
            }
            values[2] = values[0] % sizes[2];
            values[3] = values[1] % sizes[3];
            text.append(random.nextDouble() < Logistic.sigmoid(logit(values, t)) ? '1' : '0');
            Arrays.stream(values).forEach(value -> text.append(",v").append(value));
            text.append('\n');
        }
        return text.toString();
    }

    /** Inverts the distribution in which the value of rank r has a probability in proportion to (r + 10)^−0.8. */
    private int draw(int field, double uniform) {
        double low = StrictMath.pow(9.5, 0.2);
        double high = StrictMath.pow(sizes[field] + 9.5, 0.2);
        return Math.min(sizes[field] - 1, (int) (StrictMath.pow(low + uniform * (high - low), 5) - 9.5));
    }

    private double logit(int[] values, int t) {
        double logit = -2;
        for (int field = 0; field < values.length; field++) {
            logit += effect(field, values[field], t);
        }
        if (kind == Kind.HABIT) {
            logit += 2 * normal(-2, values[0], values[1]);
        }
        for (int k = 0; kind == Kind.TASTE && k < RANK; k++) {
            logit += 0.75 * normal(-3, values[0], k) * 0.75 * normal(-4, values[1], k);
        }
        return logit;
    }

    private double effect(int field, int value, int t) {
        return switch (kind) {
            case SHIFT -> 0.5 * normal(field, value, 2 * t / rows);
            case JUMPS ->
                field == 3 ? normal(field, value, (t + 3000 * value) / 60_000) : 0.35 * normal(field, value, 0);
            case WALK -> {
                double angle = t % 50_000 / 50_000.0 * Math.PI / 2;
                yield 0.5
                        * (StrictMath.cos(angle) * normal(field, value, t / 50_000)
                                + StrictMath.sin(angle) * normal(field, value, t / 50_000 + 1));
            }
            default -> 0.35 * normal(field, value, 0);
        };
    }

    private double normal(int first, int second, int third) {
        return new SplittableRandom(hash(first, second, third)).nextGaussian();
    }

    private long hash(int first, int second, int third) {
        return Hashes.pair(Hashes.pair(Hashes.pair(seed, first), second), third);
    }
}
