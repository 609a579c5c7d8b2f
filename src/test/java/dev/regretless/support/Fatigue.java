package dev.regretless.support;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Users who tire of an ad: its rate is {@link #FRESH} the first time that one of them sees it, and {@link #TIRED} after
 * that. A row comes every two seconds, users come back within minutes, and old users give way to new ones.
 */
public final class Fatigue {
    public static final double FRESH = 0.3;
    public static final double TIRED = 0.1;
    public static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();

    private static final int ADS = 40;

    private final SplittableRandom random;
    private final Set<List<Integer>> seen = new HashSet<>();
    private boolean tires = true;
    private int rows;

    /** One showing, and whether its user had seen the ad before. */
    public record Showing(int id, long time, int user, int ad, boolean repeat, boolean click) {
        public String features() {
            return Rows.json("{'user':'u%d','ad':'a%d','site':'s%d'}", user, ad, id % 3);
        }

        public String example() {
            return Rows.json("{'id':'e%d','time':%d,'features':%s,'label':%b}", id, time, features(), click);
        }
    }

    public Fatigue(long seed) {
        random = new SplittableRandom(seed);
    }

    /** From now on every showing has the same rate. */
    public Fatigue stopTiring() {
        tires = false;
        return this;
    }

    public List<Showing> next(int count) {
        return Stream.generate(this::next).limit(count).toList();
    }

    public List<String> examples(int count) {
        return next(count).stream().map(Showing::example).toList();
    }

    private Showing next() {
        int user = rows / 50 + random.nextInt(60);
        int ad = random.nextInt(ADS);
        boolean repeat = !seen.add(List.of(user, ad));
        boolean click = random.nextDouble() < (repeat && tires ? TIRED : FRESH);
        return new Showing(rows, START + 2000L * rows++, user, ad, repeat, click);
    }
}
