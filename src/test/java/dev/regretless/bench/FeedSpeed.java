package dev.regretless.bench;

import static org.awaitility.Awaitility.await;

import dev.regretless.support.Http;
import dev.regretless.support.ServiceProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Impressions and their clicks over HTTP, until {@code auto} has learned them, against Vowpal Wabbit's daemon. */
record FeedSpeed(Path work, Workload rows, Figures figures) {
    private static final double SECONDS = 10;
    private static final int CONNECTIONS = 8;

    /** One in so many of Criteo's clicks leaves a click rate of 1%. */
    static final int THINNED = 22;

    void run() throws Exception {
        try (var daemon = new Daemon(rows);
                ServiceProcess service =
                        Benchmark.service(work.resolve("feeds"), "--regretless.snapshots.history=0s")) {
            Http http = Benchmark.admin(service);
            http.put("whole", "{'clickWindow':'1s'}").ok();
            http.put("sampled", "{'clickWindow':'1s','downsample':0.1}").ok();
            for (int round = -2; round < Benchmark.ROUNDS; round++) {
                // The first two rounds warm the service up.
                Figures kept = round < 0 ? new Figures() : figures;
                double theirs = kept.add("daemon updates/s", daemon.rate(true, SECONDS / 2));
                kept.add(
                        "**impressions with their clicks, ratio**",
                        kept.add("impressions/s", rate(http, "whole", rows, 1)) / theirs);
                kept.add(
                        "**the same with downsample 0.1 at a click rate of 1%, ratio**",
                        kept.add("impressions with downsample/s", rate(http, "sampled", rows, THINNED)) / theirs);
            }
        }
    }

    /** Counts the impressions until the last has left the join, less the window of a second that it has to wait. */
    static double rate(Http http, String model, Workload rows, int oneClickIn) throws Exception {
        Function<Boolean, Load> feed = clicks -> Load.http(
                http.address(),
                "/v1/models/" + model + (clicks ? "/clicks" : "/impressions"),
                "application/json",
                i -> rows.feedBatch(i, 100, clicks, oneClickIn));
        Load load = feed.apply(false).then(feed.apply(true));
        long before = released(http, model);
        long began = System.nanoTime();
        load.closed(CONNECTIONS, SECONDS);
        return (released(http, model) - before) / ((System.nanoTime() - began) / 1e9 - 1);
    }

    private static long released(Http http, String model) {
        return released(await().atMost(Duration.ofMinutes(1))
                .until(() -> http.get(model).ok(), it -> it.at("/join/pending").asLong() == 0));
    }

    /** The rows that a model has learned, or has left out of its sample. */
    static long released(JsonNode view) {
        return view.path("examples").asLong() + view.at("/join/downsampled").asLong();
    }
}
