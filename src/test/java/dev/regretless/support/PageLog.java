package dev.regretless.support;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;

/**
 * A week of pages that each show several items at one time. Items go stale within hours, and a visitor tires of one
 * that was shown before. With labels that come at once, a learner would see those of a row's own page.
 */
public final class PageLog {
    private static final int ROWS = 300_000;
    private static final int USERS = 2000;
    private static final int TOPICS = 12;
    private static final int SECONDS = 7 * 86_400;
    private static final int SECONDS_AN_ITEM = 600;
    private static final int LIVE_ITEMS = 101;
    private static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();

    /** How the labels of one page depend on each other. */
    public enum Kind {
        /** A visitor clicks one item of a page at most. */
        CHOICE,
        /** A visitor is keen or idle for a whole visit, and nothing in the row says which. */
        MOOD,
        /** They do not. */
        ALONE
    }

    private record Page(double time, int user, double mood, int size) {}

    private final Kind kind;
    private final Random random;
    private final double[] keenness;
    private final double[] likes;
    private final double[] quality;
    private final int[] topics;
    private final Map<List<Integer>, Integer> shown = new HashMap<>();
    private final StringBuilder text = new StringBuilder("click,time_ms,user,item,topic,device,page_size\n");

    private PageLog(Kind kind, long seed) {
        this.kind = kind;
        random = new Random(seed);
        keenness = normals(USERS, 0.3);
        likes = normals(USERS * TOPICS, 0.4);
        quality = normals(SECONDS / SECONDS_AN_ITEM + 2 * LIVE_ITEMS, 0.5);
        topics = random.ints(quality.length, 0, TOPICS).toArray();
    }

    /** Writes the log with the arguments KIND and SEED as CSV. */
    public static void main(String[] arguments) {
        System.out.print(csv(Kind.valueOf(arguments[0].toUpperCase(Locale.ROOT)), Long.parseLong(arguments[1])));
    }

    public static String csv(Kind kind, long seed) {
        var log = new PageLog(kind, seed);
        log.visits().stream().sorted(Comparator.comparingDouble(Page::time)).forEachOrdered(log::show);
        return log.text.toString();
    }

    private double[] normals(int count, double deviation) {
        return DoubleStream.generate(() -> deviation * random.nextGaussian())
                .limit(count)
                .toArray();
    }

    private List<Page> visits() {
        var pages = new ArrayList<Page>();
        for (int rows = 0; rows < ROWS; ) {
            int user = (int) (USERS * StrictMath.pow(random.nextDouble(), 2));
            double time = SECONDS * random.nextDouble();
            double mood = kind == Kind.MOOD ? random.nextGaussian() - 0.5 : 0;
            for (int left = 1 + random.nextInt(5); left > 0; left--) {
                time += 10 + 80 * random.nextDouble();
                int size = List.of(5, 8, 12).get(random.nextInt(3));
                pages.add(new Page(time, user, mood, size));
                rows += size;
            }
        }
        return pages;
    }

    private void show(Page page) {
        int oldest = (int) (page.time / SECONDS_AN_ITEM);
        int[] items = random.ints(oldest, oldest + LIVE_ITEMS)
                .distinct()
                .limit(page.size)
                .toArray();
        double[] appeals =
                Arrays.stream(items).mapToDouble(item -> appeal(page, item)).toArray();
        double total = Arrays.stream(appeals).sum() + (kind == Kind.MOOD ? 4 : 0.5);
        double pick = total * random.nextDouble();
        for (int at = 0; at < items.length; at++) {
            double draw = kind == Kind.CHOICE ? pick : total * random.nextDouble();
            pick -= appeals[at];
            text.append(draw >= 0 && draw < appeals[at] ? 1 : 0).append(',').append(START + (long) (1000 * page.time));
            text.append(",u" + page.user + ",i" + items[at] + ",t" + topics[items[at]] + ",d" + page.user % 3);
            text.append(',').append(page.size).append('\n');
        }
    }

    private double appeal(Page page, int item) {
        double age = page.time - (item - LIVE_ITEMS + 1) * SECONDS_AN_ITEM;
        int before = shown.merge(List.of(page.user, item), 1, Integer::sum) - 1;
        return StrictMath.exp(keenness[page.user]
                + page.mood
                + quality[item]
                + likes[page.user * TOPICS + topics[item]]
                - age / 40_000
                - 0.5 * Math.min(before, 3));
    }
}
