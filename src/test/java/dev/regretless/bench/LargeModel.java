package dev.regretless.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.support.Http;
import dev.regretless.support.Parallel;
import dev.regretless.support.ServiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Models of ten million features: their memory, the tail of auctions beside updates and a snapshot, and restarts. */
record LargeModel(Path work, Workload rows, Figures figures) {
    private static final double SECONDS = 20;
    private static final int BATCH = 10_000;

    void run() throws Exception {
        for (String learner : List.of("ftrl", "auto")) {
            Path data = work.resolve(learner);
            try (ServiceProcess service = Benchmark.service(
                    data, "--regretless.snapshots.after-log=100GB", "--regretless.snapshots.keep=2")) {
                Http http = Benchmark.admin(service);
                fill(http, "m", learner);
                if (learner.equals("auto")) {
                    tail(http);
                }
                http.post("m/snapshots", "").ok();
            }
            for (int round = 0; round < Benchmark.ROUNDS; round++) {
                double empty = start("empty start, s", work.resolve("empty" + learner + round));
                figures.add(
                        "**restart with 10M " + learner + " features, time ratio**",
                        start("restart with 10M " + learner + " features, s", data) / empty);
            }
        }
    }

    void fill(Http http, String name, String learner) {
        http.put(name, "{'learner':{'type':'%s'},'memory':'2GiB'}", learner).ok();
        for (int from = 0; from < Workload.WIDE_FEATURES / Workload.WIDE_NEW_A_ROW; from += BATCH) {
            String lines =
                    IntStream.range(from, from + BATCH).mapToObj(Workload::wide).collect(Collectors.joining("\n"));
            http.send("POST", name + "/update", "text/x-vw", lines.getBytes(UTF_8))
                    .ok();
        }
        JsonNode model = http.get(name).ok();
        assertThat(model.path("features").asLong()).isGreaterThan(Workload.WIDE_FEATURES);
        figures.add(
                "**bytes a feature, " + learner + "**",
                model.path("memoryBytes").asDouble() / model.path("features").asDouble());
    }

    private void tail(Http http) throws Exception {
        Load auction = Load.http(http.address(), "/v1/models/m/predict", "application/json", i -> rows.auction(i, 100));
        Load updates =
                Load.http(http.address(), "/v1/models/m/update", "application/json", i -> rows.jsonBatch(i, 100));
        for (int pass = 0; pass < 2; pass++) {
            updates.closed(2, SECONDS / 2);
            auction.closed(2, SECONDS / 2);
            http.post("m/snapshots", "").ok();
        }
        for (int round = 0; round < Benchmark.ROUNDS; round++) {
            double quiet = figures.add(
                    "p99 of auctions alone, ms", auction.paced(8, SECONDS, 500).p99Millis());
            Parallel.run(3, 3, part -> {
                if (part == 0) {
                    double busy = figures.add(
                            "**p99 beside updates and a snapshot, ms**",
                            auction.paced(8, SECONDS, 500).p99Millis());
                    figures.add("**p99 beside updates and a snapshot, ratio**", busy / quiet);
                } else if (part == 1) {
                    assertThat(updates.paced(4, SECONDS, 200).shed()).isZero();
                } else {
                    Thread.sleep(3000);
                    http.post("m/snapshots", "").ok();
                }
            });
        }
    }

    private double start(String name, Path data) throws IOException {
        long began = System.nanoTime();
        try (ServiceProcess service = Benchmark.service(data)) {
            service.http();
            return figures.add(name, (System.nanoTime() - began) / 1e9);
        }
    }
}
