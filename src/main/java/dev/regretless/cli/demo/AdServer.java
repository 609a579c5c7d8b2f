package dev.regretless.cli.demo;

import dev.regretless.cli.client.PatientCalls;
import dev.regretless.feature.Feed;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs auctions, shows each winner, and reports its impression at once and its click, if any, a little later. */
public final class AdServer {
    private static final int CANDIDATES = 5;
    private static final int WARM_UP_EXAMPLES = 10_000;
    private static final int ROUNDS_A_SECOND = 5;
    private static final int ROUNDS_A_REPORT = 10 * ROUNDS_A_SECOND;
    private static final int USERS = 100_000;
    private static final double CHALLENGER_SHARE = 0.3;
    private static final double MEAN_DELAY_MILLIS = 1000;

    private final PatientCalls service;
    private final Reports reports;
    private final PrintWriter out;
    private final SplittableRandom random = new SplittableRandom();
    private final Market market = new Market(random);
    private final PriorityQueue<Click> clicks = new PriorityQueue<>(Comparator.comparingLong(Click::due));
    private final PriorityQueue<Click> sales = new PriorityQueue<>(Comparator.comparingLong(Click::due));
    private double errors;
    private double trueRates;
    private long shown;

    private record Click(Map<String, Object> event, long due) {}

    public AdServer(PatientCalls service, Reports reports, PrintWriter out) {
        this.service = service;
        this.reports = reports;
        this.out = out;
    }

    /**
     * Creates three models. {@code ads} serves the auctions and tests a challenger live. Its child {@code ads-sales}
     * learns which clicks lead to a sale. {@code ads-ons} learns from labelled examples, and demonstrates the lifetime
     * regret.
     */
    public void createModels() throws IOException, InterruptedException {
        create("ads", Map.of("clickWindow", "5s", "segments", List.of("site")), List.of(Feed.IMPRESSIONS, Feed.CLICKS));
        service.send(
                "PUT",
                "ads/challengers/crossed",
                Map.of("crosses", List.of(List.of("site", "product")), "share", CHALLENGER_SHARE));
        create("ads-sales", Map.of("parent", "ads", "clickWindow", "10s", "horizon", "10m"), List.of(Feed.CLICKS));
        create("ads-ons", Map.of("learner", Map.of("type", "ons")), List.of(Feed.EXAMPLES));
        // Warm the model up. Untrained, it would predict 0.5 until its first click window ended.
        List<?> earlier = Stream.generate(market::visit)
                .limit(WARM_UP_EXAMPLES)
                .map(visit -> {
                    // These ads have won auctions too, so that the click rate does not jump when the real ones begin.
                    Market.Ad ad = Collections.max(
                            market.candidates(CANDIDATES - 2),
                            Comparator.comparingDouble(it -> Market.clickRate(visit, it)));
                    return Map.of(
                            "features",
                            features(visit, ad),
                            "label",
                            random.nextDouble() < Market.clickRate(visit, ad));
                })
                .toList();
        service.send("POST", "ads/update", Map.of("events", earlier));
    }

    private void create(String model, Map<String, Object> own, List<Feed> feeds)
            throws IOException, InterruptedException {
        var settings = new HashMap<>(own);
        settings.put("memory", "16MiB");
        settings.put("sources", reports.open(model, feeds));
        service.send("PUT", model, settings);
    }

    private static Map<String, Object> features(Market.Visit visit, Market.Ad ad) {
        return Map.of(
                "site",
                visit.site(),
                "device",
                visit.device(),
                "hour",
                visit.hour(),
                "ad",
                ad.ad(),
                "product",
                ad.product());
    }

    /** Runs until the process ends. */
    public void run(int auctionsASecond) throws InterruptedException {
        String lastError = "";
        for (long round = 1; ; round++) {
            long began = System.currentTimeMillis();
            try {
                playRound(round * auctionsASecond / ROUNDS_A_SECOND - (round - 1) * auctionsASecond / ROUNDS_A_SECOND);
                if (round % ROUNDS_A_REPORT == 0) {
                    report();
                }
            } catch (IOException e) {
                if (!lastError.equals(e.getMessage())) {
                    lastError = String.valueOf(e.getMessage());
                    out.println(lastError);
                }
            }
            Thread.sleep(Math.max(0, began + 1000 / ROUNDS_A_SECOND - System.currentTimeMillis()));
        }
    }

    private void playRound(long auctions) throws IOException, InterruptedException {
        var impressions = new ArrayList<Map<String, Object>>();
        var examples = new ArrayList<Map<String, Object>>();
        for (long deadline = System.currentTimeMillis() + 1000 / ROUNDS_A_SECOND;
                impressions.size() < auctions && System.currentTimeMillis() < deadline; ) {
            Market.Visit visit = market.visit();
            List<Market.Ad> ads = market.candidates(CANDIDATES);
            List<?> candidates = IntStream.range(0, ads.size())
                    .mapToObj(i -> Map.of("id", i, "features", ads.get(i)))
                    .toList();
            String user = "user" + random.nextInt(USERS);
            JsonNode answer = service.send(
                    "POST", "ads/predict", Map.of("features", visit, "candidates", candidates, "top", 1, "unit", user));
            JsonNode best = answer.path("predictions").path(0);
            Market.Ad ad = ads.get(best.path("id").asInt());
            double served = best.path("probability").asDouble();
            double rate = Market.clickRate(visit, ad);
            boolean clicked = random.nextDouble() < rate;
            String id = Long.toHexString(random.nextLong());
            Map<String, Object> features = features(visit, ad);
            impressions.add(Map.of(
                    "id",
                    id,
                    "features",
                    features,
                    "probability",
                    served,
                    "arm",
                    answer.path("arm").asString(),
                    "unit",
                    user));
            examples.add(Map.of("id", id, "features", features, "label", clicked));
            if (clicked) {
                click(id, ad);
            }
            errors += Math.abs(served - rate);
            trueRates += rate;
            shown++;
        }
        reports.send("ads", Feed.IMPRESSIONS, impressions);
        reports.send("ads", Feed.CLICKS, due(clicks));
        reports.send("ads-sales", Feed.CLICKS, due(sales));
        reports.send("ads-ons", Feed.EXAMPLES, examples);
    }

    private void click(String id, Market.Ad ad) {
        long clicked = System.currentTimeMillis() + Math.round(MEAN_DELAY_MILLIS * random.nextExponential());
        clicks.add(new Click(Map.of("id", id), clicked));
        Market.Sales expected = Market.sales(ad);
        if (random.nextDouble() < expected.rate()) {
            sales.add(new Click(
                    Map.of("id", id, "value", expected.meanValue() * random.nextExponential()),
                    clicked + Math.round(expected.meanDelayMillis() * random.nextExponential())));
        }
    }

    private static List<Map<String, Object>> due(PriorityQueue<Click> waiting) {
        var due = new ArrayList<Map<String, Object>>();
        while (!waiting.isEmpty() && waiting.element().due <= System.currentTimeMillis()) {
            due.add(waiting.remove().event);
        }
        return due;
    }

    private void report() throws IOException, InterruptedException {
        JsonNode model = service.get("ads");
        out.printf(
                Locale.ROOT,
                "%,9d learned | true click rate of the ads shown %.2f%% | predictions off by %.2f points | "
                        + "challenger %s%n",
                model.path("examples").asLong(),
                100 * trueRates / (double) shown,
                100 * errors / (double) shown,
                model.path("challengers").path(0).path("verdict").asString("gone"));
        errors = 0;
        trueRates = 0;
        shown = 0;
    }
}
