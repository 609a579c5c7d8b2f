package dev.regretless.cli.demo;

import dev.regretless.learn.math.Logistic;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Simulates visitors, ads and the true probability of a click. Some products do better on some sites, which a model can
 * learn only with a feature cross.
 */
final class Market {
    private static final List<String> SITES = List.of("news", "sport", "recipes", "travel", "games", "finance");
    private static final List<String> DEVICES = List.of("phone", "tablet", "desktop");
    private static final List<String> PRODUCTS = List.of("shoes", "flights", "pans", "loans", "headsets", "tickets");
    private static final int ADS = 60;
    private static final double BASE_LOGIT = -3.6;

    private final SplittableRandom random;

    record Visit(String site, String device, int hour) {}

    record Ad(String ad, String product) {}

    /** What follows a click on an ad. */
    record Sales(double rate, double meanValue, double meanDelayMillis) {}

    Market(SplittableRandom random) {
        this.random = random;
    }

    Visit visit() {
        return new Visit(
                SITES.get(random.nextInt(SITES.size())),
                DEVICES.get(random.nextInt(DEVICES.size())),
                random.nextInt(24));
    }

    List<Ad> candidates(int count) {
        return random.ints(0, ADS)
                .distinct()
                .limit(count)
                .mapToObj(ad -> new Ad("ad-" + ad, PRODUCTS.get(ad % PRODUCTS.size())))
                .toList();
    }

    static double clickRate(Visit visit, Ad ad) {
        double evening = 0.3 * Math.sin((visit.hour - 14) * Math.PI / 12);
        return Logistic.sigmoid(BASE_LOGIT
                + evening
                + 0.3 * effect(visit.site)
                + 0.3 * effect(visit.device)
                + 0.4 * effect(ad.ad)
                + 0.7 * effect(visit.site + ad.product));
    }

    /** Dearer products take longer to decide on. */
    static Sales sales(Ad ad) {
        double dearness = Math.exp(effect(ad.product));
        return new Sales(
                Logistic.sigmoid(-1 + 0.5 * effect("sales of " + ad.product)), 40 * dearness, 10_000 * dearness);
    }

    private static double effect(String of) {
        return new SplittableRandom(of.hashCode()).nextGaussian();
    }
}
