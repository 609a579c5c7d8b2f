package dev.regretless.bench;

import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.ServiceProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The second revision of {@code auto} beside the first, on Criteo's rows: learning, auctions and memory. */
record Revisions(Path work, Workload rows, Figures figures) {
    private static final int ROWS = Integer.getInteger("rows", 1_000_000);
    private static final double SECONDS = 5;
    private static final int CONNECTIONS = 8;
    private static final int CANDIDATES = 100;

    void run() throws Exception {
        Path table = Workload.write(
                work.resolve("revisions.csv"),
                rows.csv.get(0) + "\n",
                ROWS,
                i -> rows.csv.get(1 + i % (rows.csv.size() - 1)));
        for (int round = 0; round < Benchmark.ROUNDS; round++) {
            double first = learning(1, table);
            figures.add("**learning, revision 2 to 1**", learning(2, table) / first);
        }
        try (ServiceProcess service = Benchmark.service(work.resolve("revisions"))) {
            Http http = Benchmark.admin(service);
            Load first = auctions(http, 1);
            Load second = auctions(http, 2);
            for (Load warming : List.of(first, second, first, second)) {
                warming.closed(CONNECTIONS, SECONDS);
            }
            for (int round = 0; round < Benchmark.ROUNDS; round++) {
                double rate = candidates(1, first);
                figures.add("**auctions, revision 2 to 1**", candidates(2, second) / rate);
            }
            new LargeModel(work, rows, figures).fill(http, "auto");
        }
    }

    private static String settings(int revision) {
        return Rows.json("{'learner':{'type':'auto','revision':%d}}", revision);
    }

    private double learning(int revision, Path table) throws Exception {
        return figures.add(
                "replay with revision " + revision + ", rows/s",
                ROWS / ReplaySpeed.seconds(ReplaySpeed.REPLAY, "--settings " + settings(revision) + " " + table));
    }

    private Load auctions(Http http, int revision) {
        String name = "revision-" + revision;
        http.put(name, settings(revision)).ok();
        http.lines(
                        name + "/update",
                        IntStream.range(0, rows.vw.size())
                                .mapToObj(rows::example)
                                .toList())
                .ok();
        return Load.http(
                http.address(),
                "/v1/models/" + name + "/predict",
                "application/json",
                i -> rows.auction(i, CANDIDATES));
    }

    private double candidates(int revision, Load auctions) throws Exception {
        return figures.add(
                "auctions with revision " + revision + ", candidates/s",
                CANDIDATES * auctions.closed(CONNECTIONS, SECONDS).rate());
    }
}
