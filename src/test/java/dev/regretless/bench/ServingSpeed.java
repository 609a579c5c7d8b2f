package dev.regretless.bench;

import dev.regretless.support.Http;
import dev.regretless.support.Parallel;
import dev.regretless.support.ServiceProcess;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Throughput over the network, how it scales with a request's size, and what happens past it. */
record ServingSpeed(Path work, Workload rows, Figures figures) {
    private static final double SECONDS = 5;
    private static final int CONNECTIONS = 8;

    private static final String JSON = "application/json";

    void run() throws Exception {
        try (var daemon = new Daemon(rows);
                ServiceProcess service =
                        Benchmark.service(work.resolve("serving"), "--regretless.snapshots.history=0s")) {
            Http http = Benchmark.admin(service);
            http.put("ftrl", "{'learner':{'type':'ftrl'}}").ok();
            http.put("auto", "{}").ok();
            http.put("learning", "{}").ok();
            http.lines(
                            "auto/update",
                            IntStream.range(0, 10_000).mapToObj(rows::example).toList())
                    .ok();
            URI at = http.address();
            Load text = Load.http(at, "/v1/models/ftrl/update", "text/x-vw", i -> rows.textBatch(i, 100, true));
            Load json = Load.http(at, "/v1/models/ftrl/update", JSON, i -> rows.jsonBatch(i, 100));
            Load auto = Load.http(at, "/v1/models/learning/update", JSON, i -> rows.jsonBatch(i, 100));
            Load auction = Load.http(at, "/v1/models/auto/predict", JSON, i -> rows.auction(i, 100));
            Load single =
                    Load.http(at, "/v1/models/auto/predict", JSON, i -> "{\"features\":" + rows.features(i) + "}");
            Load parsing = Load.http(at, "/benchmark/parse", JSON, i -> "{\"features\":" + rows.features(i) + "}");
            for (int pass = 0; pass < 2; pass++) {
                for (Load warming : List.of(text, json, auto, auction, single, parsing)) {
                    warming.closed(CONNECTIONS, SECONDS);
                }
            }
            for (int round = 0; round < Benchmark.ROUNDS; round++) {
                double theirs = figures.add("daemon updates/s", daemon.rate(true, SECONDS));
                figures.add(
                        "**durable text updates, ratio**",
                        rate("durable text updates/s", text, CONNECTIONS, 100) / theirs);
                figures.add(
                        "**durable JSON updates, ratio**",
                        rate("durable JSON updates/s", json, CONNECTIONS, 100) / theirs);
                figures.add(
                        "**durable JSON updates with auto, ratio**",
                        rate("durable JSON updates with auto/s", auto, CONNECTIONS, 100) / theirs);
                theirs = rate("parsing servlet, requests/s", parsing, 2 * CONNECTIONS, 1);
                figures.add(
                        "**single predictions, ratio**",
                        rate("single predictions/s", single, 2 * CONNECTIONS, 1) / theirs);
                scale(
                        "candidates",
                        auction,
                        Load.http(at, "/v1/models/auto/predict", JSON, i -> rows.auction(i, 1000)));
                scale(
                        "batch size",
                        text,
                        Load.http(at, "/v1/models/ftrl/update", "text/x-vw", i -> rows.textBatch(i, 1000, true)));
                scale("features a row", text, Load.http(at, "/v1/models/ftrl/update", "text/x-vw", this::longRows));
            }
            overload(http, auction, text);
        }
    }

    private double rate(String name, Load load, int connections, int rowsEach) throws Exception {
        return figures.add(name, rowsEach * load.closed(connections, SECONDS).rate());
    }

    /** 100 rows, each with the features of ten. */
    private String longRows(int batch) {
        return IntStream.range(100 * batch, 100 * batch + 100)
                .mapToObj(row -> "1 " + rows.textBatch(row, 10, false).replace('\n', ' ') + "\n")
                .collect(Collectors.joining());
    }

    private void scale(String what, Load small, Load large) throws Exception {
        figures.add(
                "**10 times the " + what + ", time ratio**",
                small.closed(1, 2).rate() / large.closed(1, 2).rate());
    }

    /** Auctions and updates each arrive at 1.5 times what the service can hold of them alone. */
    private void overload(Http http, Load auction, Load updates) throws Exception {
        List<Load> loads = List.of(auction, updates);
        double[] capacity = {
            auction.closed(CONNECTIONS, SECONDS).rate(),
            updates.closed(CONNECTIONS, SECONDS).rate()
        };
        var results = new Load.Result[2];
        Parallel.run(2, 2, kind -> results[kind] = loads.get(kind).paced(600, 20, 1.5 * capacity[kind]));
        for (int kind = 0; kind < 2; kind++) {
            String name = "overload: " + (kind == 0 ? "auctions" : "updates");
            figures.add(name + " served, % of capacity alone", 100 * results[kind].rate() / capacity[kind]);
            figures.add(
                    name + " shed, % of answers",
                    100.0 * results[kind].shed() / (results[kind].shed() + results[kind].nanos().length));
        }
        figures.add(
                "overload: old heap afterwards, MB",
                http.get("/actuator/prometheus")
                                .text()
                                .lines()
                                .filter(line -> line.matches("jvm_memory_used_bytes.*Old.*"))
                                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                                .sum()
                        / 1e6);
    }
}
