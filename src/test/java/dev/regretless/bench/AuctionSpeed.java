package dev.regretless.bench;

import dev.regretless.client.Model;
import dev.regretless.client.RegretlessClient;
import dev.regretless.support.Http;
import dev.regretless.support.ServiceProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Candidates a second through each interface, against Vowpal Wabbit's daemon and the floor. */
record AuctionSpeed(Path work, Workload rows, Figures figures) {
    private static final double SECONDS = 2;
    private static final int CONNECTIONS = 8;
    private static final int CATALOG = 2000;

    private interface Rate {
        double on(int connections) throws Exception;
    }

    /** A way to score, and for one in process the floor of the same work. */
    private record Way(String name, Rate rate, Callable<Double> floor) {
        Way(String name, Rate rate) {
            this(name, rate, null);
        }
    }

    /** {@code main} chooses the headline ways, or else the other interfaces and sizes. */
    void run(boolean main) throws Exception {
        try (var daemon = new Daemon(rows);
                ServiceProcess service = Benchmark.service(work.resolve("auctions-" + main));
                var client = RegretlessClient.builder(service.http().address())
                        .key(Load.KEY)
                        .build()) {
            Http http = Benchmark.admin(service);
            http.put("m", "{}").ok();
            learnCriteo(http, "m");
            if (main) {
                System.err.println(new InteractingRows(rows).teach(http, "interacting"));
                compare(
                        daemon,
                        List.of(
                                overHttp("100 in JSON", http, "/v1/models/m/predict", 100, i -> rows.auction(i, 100)),
                                overHttp(
                                        "100 in JSON, exploring",
                                        http,
                                        "/v1/models/m/predict",
                                        100,
                                        i -> rows.auction(i, 100).replaceFirst("\\{", "{\"explore\":true,")),
                                catalog("a catalog of 2,000, top 5", http, "m", CATALOG, "{"),
                                inProcess("100 kept", client.follow("m"), 100, true, false),
                                inProcess("100 kept, with interactions", client.follow("interacting"), 100, true, true),
                                inProcess("100 new", client.follow("m"), 100, false, false)));
            } else {
                others(daemon, http, client);
            }
        }
    }

    /** Auctions whose bids are for the value of a conversion, against the same for clicks. */
    void conversions() throws Exception {
        try (ServiceProcess service = Benchmark.service(work.resolve("conversions"));
                var client = RegretlessClient.builder(service.http().address())
                        .key(Load.KEY)
                        .build()) {
            Http http = Benchmark.admin(service);
            http.put("m", "{}").ok();
            http.put("sales", "{'parent':'m'}").ok();
            learnCriteo(http, "m");
            http.lines(
                            "sales/update",
                            IntStream.range(0, rows.vw.size())
                                    .mapToObj(
                                            row -> rows.example(row).replace("\"label\":1", "\"value\":9,\"label\":1"))
                                    .toList())
                    .ok();
            String terms = "{\"with\":[\"sales\"],\"per\":\"sales\",\"perValue\":true,";
            Model priced = client.follow("m").perValue(client.follow("sales"));
            String path = "/v1/models/m/predict";
            List<Way> ways = List.of(
                    overHttp("100 in JSON", http, path, 100, i -> rows.auction(i, 100)),
                    overHttp(
                            "",
                            http,
                            path,
                            100,
                            i -> terms + rows.auction(i, 100).substring(1)),
                    catalog("a catalog of 2,000, top 5", http, "m", CATALOG, "{"),
                    catalog("", http, "m", CATALOG, terms),
                    inProcess("100 kept", client.follow("m"), 100, true, false),
                    inProcess("", priced, 100, true, false),
                    inProcess("100 new", client.follow("m"), 100, false, false),
                    inProcess("", priced, 100, false, false));
            for (int round = -3; round < Benchmark.ROUNDS; round++) {
                for (int at = 0; at < ways.size(); at += 2) {
                    int connections = round < -1 ? 1 : CONNECTIONS;
                    (round < 0 ? new Figures() : figures)
                            .add(
                                    "**" + ways.get(at).name + ", time with conversions**",
                                    ways.get(at).rate.on(connections)
                                            / ways.get(at + 1).rate.on(connections));
                }
            }
        }
    }

    private void learnCriteo(Http http, String model) {
        http.lines(
                        model + "/update",
                        IntStream.range(0, rows.vw.size())
                                .mapToObj(rows::example)
                                .toList())
                .ok();
    }

    private void others(Daemon daemon, Http http, RegretlessClient client) throws Exception {
        new LargeModel(work, rows, figures).fill(http, "large", "auto");
        learnCriteo(http, "large");
        try (ServiceProcess process = Benchmark.service(
                work.resolve("sidecar"), "--follow", http.address().toString())) {
            Http sidecar = Benchmark.admin(process);
            var ways = new ArrayList<Way>();
            ways.add(overHttp(
                    "explain, one row",
                    http,
                    "/v1/models/m/explain",
                    1,
                    i -> "{\"features\":" + rows.features(i) + "}"));
            for (int size : List.of(10, 5000)) {
                ways.add(overHttp(size + " in JSON", http, "/v1/models/m/predict", size, i -> rows.auction(i, size)));
                ways.add(overHttp(
                        size + " in JSON, 10M features",
                        http,
                        "/v1/models/large/predict",
                        size,
                        i -> rows.auction(i, size)));
                ways.add(overHttp(
                        size + " in JSON, a sidecar",
                        sidecar,
                        "/v1/models/m/predict",
                        size,
                        i -> rows.auction(i, size)));
                ways.add(overHttp(
                        size + " whole rows to /v2", http, "/v2/models/m/infer", size, i -> rows.tensors(i, size)));
                ways.add(catalog("a catalog of " + size + ", a sidecar", sidecar, "m", size, "{"));
                ways.add(inProcess(size + " kept", client.follow("m"), size, true, false));
                ways.add(inProcess(size + " kept, 10M features", client.follow("large"), size, true, false));
            }
            compare(daemon, ways);
        }
    }

    private void compare(Daemon daemon, List<Way> ways) throws Exception {
        // A light load leaves the compiler a core. Under a full one it would take minutes.
        for (int pass = 0; pass < 4; pass++) {
            for (Way warming : ways) {
                warming.rate.on(pass < 3 ? 1 : CONNECTIONS);
            }
        }
        for (int round = 0; round < Benchmark.ROUNDS; round++) {
            double theirs = figures.add("daemon predictions/s", daemon.rate(false, 2 * SECONDS));
            for (Way way : ways) {
                double ours = figures.add(way.name + ", candidates/s", way.rate.on(CONNECTIONS));
                figures.add("**" + way.name + ", ratio**", ours / theirs);
                if (way.floor != null) {
                    figures.add(way.name + ", % of the floor", 100 * ours / way.floor.call());
                }
            }
        }
    }

    private static Way overHttp(String name, Http http, String path, int size, IntFunction<String> body) {
        Load load = Load.http(http.address(), path, "application/json", body);
        return new Way(
                "HTTP, " + name,
                connections -> size * load.closed(connections, SECONDS).rate());
    }

    /** {@code opening} is the start of each request, before its features. */
    private Way catalog(String name, Http http, String model, int size, String opening) {
        String catalog = http.post(model + "/catalogs", "{\"candidates\":" + rows.candidates(0, size) + "}")
                .ok()
                .path("catalog")
                .asString();
        return overHttp(
                name,
                http,
                "/v1/models/" + model + "/predict",
                size,
                i -> opening + "\"features\":"
                        + Workload.object(rows.auctionOf(i, 0).shared()) + ",\"catalog\":\"" + catalog
                        + "\",\"top\":5}");
    }

    private Way inProcess(String name, Model model, int size, boolean keeps, boolean interacts) {
        var auctions = new InProcessAuctions(rows, size);
        IntToDoubleFunction ours = auctions.of(model, keeps);
        IntToDoubleFunction floor = auctions.of(new AuctionFloor(interacts), keeps);
        return new Way(
                "in process, " + name,
                connections -> auctions.rate(ours, SECONDS),
                () -> auctions.rate(floor, SECONDS / 2));
    }
}
