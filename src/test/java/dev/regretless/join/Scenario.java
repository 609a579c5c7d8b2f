package dev.regretless.join;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * The traffic of four sites, with what really changes in it and what goes wrong in its feeds. Times are in windows
 * since the start. Each site is one sender, and a fifth may be added.
 *
 * @param clicks in a window, before any change
 * @param lateShare the share of clicks that come one to four windows after their impression
 * @param conversions whether the model is a child, whose impressions come from its parent
 */
record Scenario(
        long seed,
        double windows,
        double rate,
        double clicks,
        double lateShare,
        Times times,
        List<Upset> upsets,
        boolean conversions) {

    static final int SITES = 5;
    static final int NEW_SITE = 4;
    static final int ALL = -1;

    Scenario(long seed, double windows, double rate, double clicks, double lateShare, Times times, List<Upset> upsets) {
        this(seed, windows, rate, clicks, lateShare, times, upsets, false);
    }

    /** Which events say when they happened. */
    enum Times {
        BOTH,
        IMPRESSIONS,
        CLICKS,
        NONE
    }

    /** The comments say what an upset's size is. Those from {@link #CLICKS_LOST} on are faults. */
    enum Kind {
        /** The new site's rate over the others'. It takes 70% of the traffic. */
        NEW_SITE,
        /** A factor, at once. */
        RATE,
        /** A factor, reached over 20 windows. */
        DRIFT,
        /** A factor. */
        VOLUME,
        /** The windows for which nothing happens. */
        PAUSE,
        /** The share that is lost. */
        CLICKS_LOST,
        IMPRESSIONS_LOST,
        /** They come when the upset ends. */
        CLICKS_STALLED,
        /** Windows. */
        CLICKS_LATE,
        CLICKS_JUMBLED,
        CLICKS_BATCHED,
        IMPRESSIONS_LATE,
        /** Windows that are added to the times. */
        CLOCK,
        IMPRESSION_CLOCK,
        CLICK_CLOCK,
        DUPLICATES,
        IDS_RESTART;

        boolean isFault() {
            return compareTo(CLICKS_LOST) >= 0;
        }
    }

    /** A real change or a fault, of one site or of {@link #ALL}. */
    record Upset(Kind kind, int site, double from, double until, double size) {
        boolean touches(int eventSite, double at) {
            return (site == ALL || site == eventSite) && at >= from && at < until;
        }
    }

    static Scenario draw(long seed) {
        var random = new SplittableRandom(seed);
        double windows = 36;
        double rate = 0.03 * Math.pow(6, random.nextDouble());
        double clicks = 20 * Math.pow(Math.min(30, 200 * rate), random.nextDouble());
        Times times = random.nextBoolean() ? Times.BOTH : Times.values()[random.nextInt(4)];
        var upsets = new ArrayList<Upset>();
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            Upset upset = drawUpset(random, windows);
            if (upsets.stream().noneMatch(other -> other.kind == upset.kind)) {
                upsets.add(upset);
            }
        }
        return new Scenario(seed, windows, rate, clicks, random.nextBoolean() ? 0 : 0.4, times, upsets);
    }

    private static Upset drawUpset(SplittableRandom random, double windows) {
        Kind kind = Kind.values()[random.nextInt(Kind.values().length)];
        int site = random.nextBoolean() ? ALL : random.nextInt(NEW_SITE);
        double from = Math.max(0, random.nextDouble(-2, 22));
        double until = from + random.nextDouble(1, 12);
        return switch (kind) {
            case NEW_SITE -> new Upset(kind, ALL, 3 + from, windows, Math.pow(2, random.nextDouble(-4, 1)));
            case RATE -> new Upset(kind, site, from, windows, Math.pow(2, random.nextDouble(site == ALL ? 0 : -4, 1)));
            case DRIFT -> new Upset(kind, site, from, windows, random.nextDouble(0.5, 2));
            case VOLUME -> new Upset(kind, site, from, until, Math.pow(2, random.nextDouble(-3, 1.5)));
            case PAUSE -> new Upset(kind, ALL, from, from, random.nextBoolean() ? until - from : 3000);
            case CLICKS_LOST -> new Upset(kind, site, from, until, Math.min(1, random.nextDouble(0.4, 1.3)));
            case IMPRESSIONS_LOST -> new Upset(kind, site, from, until, random.nextDouble(0.2, 0.9));
            case CLOCK, IMPRESSION_CLOCK, CLICK_CLOCK ->
                new Upset(kind, site, from, until, (random.nextBoolean() ? 1 : -1) * random.nextDouble(3, 100));
            default -> new Upset(kind, site, from, until, random.nextDouble(0.5, 9));
        };
    }

    /** The same as a child has it. A parent hands over each row once, in order and with its time. */
    Scenario ofConversions() {
        Set<Kind> ofImpressions = EnumSet.of(
                Kind.IMPRESSIONS_LOST, Kind.IMPRESSIONS_LATE, Kind.CLOCK, Kind.IMPRESSION_CLOCK, Kind.IDS_RESTART);
        List<Upset> left =
                upsets.stream().filter(it -> !ofImpressions.contains(it.kind)).toList();
        Times dated = times == Times.BOTH || times == Times.CLICKS ? Times.BOTH : Times.IMPRESSIONS;
        return new Scenario(seed, windows, rate, clicks, lateShare, dated, left, true);
    }

    /** The same traffic on feeds that work. */
    Scenario clean() {
        List<Upset> real = upsets.stream().filter(it -> !it.kind.isFault()).toList();
        return new Scenario(seed, windows, rate, clicks, lateShare, times, real, conversions);
    }

    /** For how many windows events may be delivered late. */
    double delay() {
        return upsets.stream()
                .mapToDouble(it -> switch (it.kind) {
                    case CLICKS_STALLED -> it.until - it.from;
                    case CLICKS_LATE, CLICKS_JUMBLED, CLICKS_BATCHED, IMPRESSIONS_LATE -> it.size;
                    default -> 0;
                })
                .sum();
    }

    long wrongClocks() {
        return upsets.stream().filter(it -> it.kind.name().contains("CLOCK")).count();
    }

    /** For how many windows impressions are lost, so that the model knows less than its twin. */
    double gap() {
        return upsets.stream()
                .filter(it -> it.kind == Kind.IMPRESSIONS_LOST || it.kind == Kind.IDS_RESTART)
                .mapToDouble(it -> it.until - it.from)
                .sum();
    }

    double rateOf(int site, double at) {
        double product = rate * (site == NEW_SITE ? 1 : 0.7 + 0.2 * site);
        for (Upset upset : upsets) {
            product *= !upset.touches(site, at)
                    ? 1
                    : switch (upset.kind) {
                        case NEW_SITE -> site == NEW_SITE ? upset.size : 1;
                        case RATE -> upset.size;
                        case DRIFT -> Math.pow(upset.size, Math.min(1, (at - upset.from) / 20));
                        default -> 1;
                    };
        }
        return Math.min(0.6, product);
    }

    /** A site's impressions in a window. */
    double volumeOf(int site, double at) {
        double share = site == NEW_SITE ? 0 : 0.25;
        double factor = 1;
        for (Upset upset : upsets) {
            if (upset.touches(site, at)) {
                share = upset.kind != Kind.NEW_SITE ? share : site == NEW_SITE ? 0.7 : 0.075;
                factor *= upset.kind == Kind.VOLUME ? upset.size : 1;
            }
        }
        return share * factor * clicks / rate;
    }

    /** The moment of a point of the traffic, which is later by any pause before it. */
    double momentOf(double at) {
        return at
                + upsets.stream()
                        .filter(upset -> upset.kind == Kind.PAUSE && upset.from <= at)
                        .mapToDouble(Upset::size)
                        .sum();
    }

    /** The inverse of {@link #momentOf}. */
    double pointOf(double moment) {
        return moment
                - upsets.stream()
                        .filter(upset -> upset.kind == Kind.PAUSE)
                        .mapToDouble(upset -> Math.max(0, Math.min(upset.size, moment - upset.from)))
                        .sum();
    }

    /** The clicks that a site is expected to have had in their windows, up to a point. */
    double clicksOf(int site, double until) {
        double sum = 0;
        for (double at = 0.25; at < until; at += 0.5) {
            sum += volumeOf(site, at) * rateOf(site, at) * (1 - lateShare) / 2;
        }
        return sum;
    }
}
