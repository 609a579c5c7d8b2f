package dev.regretless.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.cli.Main;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.ServiceProcess;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Twelve million pending Criteo impressions in the chart's default heap, beside three other models. It measures what
 * each costs, and takes the model through a snapshot, a kill, an undo, a download and an upload.
 */
record ManyPending(Path work, Workload rows, Figures figures) {
    private static final int PENDING = Integer.getInteger("pending", 12_000_000);
    private static final int BATCH = 10_000;
    private static final int OTHERS_EXAMPLES = 100_000;
    private static final int MAX_HEAP_BYTES_EACH = 40;
    private static final String SETTINGS = "{'clickWindow':'2h'}";
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    private interface Step {
        void run() throws Exception;
    }

    void run() throws Exception {
        Path download = work.resolve("pending.snapshot");
        List<String> features =
                IntStream.range(0, rows.vw.size()).mapToObj(rows::features).toList();
        String checksum;
        try (ServiceProcess service = start()) {
            Http http = service.http();
            addOtherModels(http);
            double oneFeature = snapshotBytesWithOneFeature(http);
            http.put("m", SETTINGS).ok();
            long before = service.liveHeapBytes();
            time("sending the pending impressions, s", () -> send(http, "m", 0, PENDING - BATCH, features::get));
            time("their snapshot, s", () -> http.snapshot("m"));
            // The restart has this batch to read from the log.
            send(http, "m", PENDING - BATCH, PENDING, features::get);
            assertThat(pending(http)).isEqualTo(PENDING);
            assertThat(figures.add(
                            "**heap a pending impression, bytes**",
                            (double) (service.liveHeapBytes() - before) / PENDING))
                    .isLessThanOrEqualTo(MAX_HEAP_BYTES_EACH);
            assertThat(figures.add("**stored snapshot a pending impression, bytes**", snapshotBytes("m") / PENDING))
                    .isLessThan(1.1 * oneFeature);
            figures.add("log a pending impression, bytes", sizes("logs", "m").sum() / PENDING);
            checksum = http.stateChecksum("m");
            assertThat(service.output()).doesNotContain("OutOfMemory");
        }
        try (ServiceProcess service = start()) {
            time("restart with them after a kill, s", service::http);
            Http http = service.http();
            assertThat(http.stateChecksum("m")).isEqualTo(checksum);
            time("undo of a batch in their middle, s", () -> undo(http));
            String snapshot = http.snapshot("m");
            time("their download, s", () -> download(http, snapshot, download));
            figures.add("download a pending impression, bytes", (double) Files.size(download) / PENDING);
            moveAndLearn(http, download);
            assertThat(service.output()).doesNotContain("OutOfMemory");
        } finally {
            Files.deleteIfExists(download);
        }
    }

    private ServiceProcess start() throws IOException {
        return new ServiceProcess(
                List.of(
                        ServiceProcess.JAVA,
                        "-Xmx1536m",
                        "-XX:+UseG1GC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName()),
                List.of("--data-dir", work.resolve("pending").toString()));
    }

    private void addOtherModels(Http http) {
        for (String other : List.of("a", "b", "c")) {
            http.put(other, "{}").ok();
            for (int batch = 0; batch < OTHERS_EXAMPLES / BATCH; batch++) {
                http.send(
                                "POST",
                                other + "/update",
                                "text/x-vw",
                                rows.textBatch(batch, BATCH, true).getBytes(UTF_8))
                        .ok();
            }
        }
    }

    private double snapshotBytesWithOneFeature(Http http) throws IOException {
        int count = PENDING / 10;
        http.put("narrow", SETTINGS).ok();
        send(http, "narrow", 0, count, row -> "{\"C1\":\"a\"}");
        http.snapshot("narrow");
        double bytes = figures.add("the same with one feature, bytes", snapshotBytes("narrow") / count);
        http.send("DELETE", "narrow", "").ok();
        return bytes;
    }

    /** Sends the impressions with these ids, each batch followed by its clicks. */
    private void send(Http http, String model, int from, int to, IntFunction<String> features) {
        for (int first = from; first < to; first += BATCH) {
            var impressions = new ArrayList<String>();
            var clicks = new ArrayList<String>();
            for (int id = first; id < first + BATCH; id++) {
                int row = id % rows.vw.size();
                impressions.add("{\"id\":" + id + ",\"features\":" + features.apply(row) + "}");
                if (rows.vw.get(row).startsWith("1")) {
                    clicks.add("{\"id\":" + id + "}");
                }
            }
            http.lines(model + "/impressions", impressions).ok();
            http.lines(model + "/clicks", clicks).ok();
        }
    }

    /** Every batch of impressions, with its clicks, takes the same number of versions. */
    private static void undo(Http http) throws Exception {
        long aBatch = http.version("m") / (PENDING / BATCH);
        long after = aBatch * (PENDING / BATCH / 2);
        String range = Rows.json("{'afterVersion':%d,'throughVersion':%d}", after, after + aBatch);
        assertThat(call(request(http, "m/undo")
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(range))))
                .contains("\"events\":" + BATCH + ",");
    }

    private static void download(Http http, String snapshot, Path to) throws Exception {
        HttpResponse<Path> response = HttpClient.newHttpClient()
                .send(request(http, "m/snapshots/" + snapshot).build(), HttpResponse.BodyHandlers.ofFile(to));
        assertThat(response.statusCode()).isEqualTo(200);
    }

    /**
     * Replaces the model with its download, and has it learn every impression, which shows that the rows came along.
     */
    private void moveAndLearn(Http http, Path download) throws Exception {
        String checksum = http.stateChecksum("m");
        http.send("DELETE", "m", "").ok();
        time(
                "their upload, s",
                () -> call(request(http, "m/state")
                        .header("Content-Type", "application/octet-stream")
                        .PUT(HttpRequest.BodyPublishers.ofFile(download))));
        assertThat(http.stateChecksum("m")).isEqualTo(checksum);
        http.send("PATCH", "m", Rows.json("{'clickWindow':'1s'}")).ok();
        time(
                "learning them all, s",
                () -> await().pollInterval(Duration.ofSeconds(1))
                        .atMost(PATIENCE)
                        .until(() -> pending(http) == 0));
        assertThat(http.get("m").ok().path("examples").asInt()).isEqualTo(PENDING - BATCH);
    }

    /** {@link Http} keeps bodies in memory and waits only a minute, which will not do for these. */
    private static HttpRequest.Builder request(Http http, String path) {
        return HttpRequest.newBuilder(http.address().resolve("/v1/models/" + path))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(PATIENCE);
    }

    private static String call(HttpRequest.Builder request) throws Exception {
        HttpResponse<String> response =
                HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 201);
        return response.body();
    }

    private static long pending(Http http) {
        return http.get("m").ok().at("/join/pending").asLong();
    }

    /** The largest, which is the newest while impressions pile up. */
    private double snapshotBytes(String model) throws IOException {
        return sizes("snapshots", model).max().orElseThrow();
    }

    private DoubleStream sizes(String folder, String model) throws IOException {
        try (Stream<Path> files = Files.walk(work.resolve("pending").resolve(folder))) {
            return DoubleStream.of(files.filter(
                            file -> file.getParent().getFileName().toString().startsWith(model + "."))
                    .mapToDouble(file -> (double) file.toFile().length())
                    .toArray());
        }
    }

    private void time(String name, Step step) throws Exception {
        long began = System.nanoTime();
        step.run();
        figures.add(name, (System.nanoTime() - began) / 1e9);
    }
}
