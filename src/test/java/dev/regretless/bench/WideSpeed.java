package dev.regretless.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.client.Model;
import dev.regretless.client.RegretlessClient;
import dev.regretless.support.Http;
import dev.regretless.support.ServiceProcess;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Each way in which rows reach a model, on a thousand rows and on ten million of a {@link LongLog}, beside Vowpal
 * Wabbit's FTRL on the same rows. It runs one round.
 */
record WideSpeed(Path work, Figures figures) {
    private static final List<Integer> SIZES = List.of(1000, Integer.getInteger("rows", 10_000_000));
    private static final Duration PATIENCE = Duration.ofMinutes(30);
    private static final int FLUSH_EVERY = 20_000;

    private interface Step {
        void run() throws Exception;
    }

    void run() throws Exception {
        var log = new LongLog();
        for (int rows : SIZES) {
            Path csv = log.csv(work.resolve("log.csv"), rows);
            Path text = log.text(work.resolve("log.vw"), rows);
            figures.add(
                    rows + " rows: Vowpal Wabbit FTRL, s",
                    ReplaySpeed.seconds(Benchmark.VOWPAL_WABBIT, Benchmark.FTRL + " -b 22 -d " + text));
            Files.delete(text);
            replay(rows, "--learner ftrl", csv);
            replayOnce(rows, LongLog.gzipped(csv));
            replayOnce(rows, log.jsonLines(work.resolve("log.jsonl"), rows));
            replayOnce(rows, log.parquet(work.resolve("log.parquet"), rows));
            replay(rows, "--learner ftrl --delay 10m", csv);
            replay(rows, "--learner auto", csv);
            replay(rows, "--learner auto --delay 10m", csv);
            serve(log, rows, csv);
        }
    }

    private void replayOnce(int rows, Path file) throws Exception {
        replay(rows, "--learner ftrl", file);
        Files.delete(file);
    }

    private void replay(int rows, String options, Path file) throws Exception {
        figures.add(
                rows + " rows: replay " + options + " " + file.getFileName() + ", s",
                ReplaySpeed.seconds(ReplaySpeed.REPLAY, options + " --time " + LongLog.TIME + " " + file));
    }

    private void serve(LongLog log, int rows, Path csv) throws Exception {
        Path data = work.resolve("wide-" + rows);
        try (ServiceProcess service = Benchmark.service(data)) {
            time(rows, "an empty start", service::http);
            Http http = Benchmark.admin(service);
            List.of("plain", "challenged", "reported")
                    .forEach(model -> http.put(model, "{}").ok());
            http.put("challenged/challengers/other", "{'learner':{'type':'ftrl'}}")
                    .ok();
            time(rows, "the CSV file into the service", () -> upload(http, "plain", csv));
            time(rows, "the same with a challenger", () -> upload(http, "challenged", csv));
            String firstTenth = "{\"afterVersion\":0,\"throughVersion\":" + rows / 10 + "}";
            time(
                    rows,
                    "undo of its first tenth",
                    () -> post(
                            http, "plain/undo", "application/json", HttpRequest.BodyPublishers.ofString(firstTenth)));
            time(rows, "examples from the Java client", () -> report(http, log, rows));
        }
        try (ServiceProcess service = Benchmark.service(data)) {
            time(rows, "restart after a kill, with those three models", service::http);
            assertThat(Benchmark.admin(service).version("reported")).isEqualTo(rows);
        }
    }

    private static void upload(Http http, String model, Path csv) throws Exception {
        post(http, model + "/files?time=" + LongLog.TIME, "text/csv", HttpRequest.BodyPublishers.ofFile(csv));
    }

    /** {@link Http} keeps bodies in memory and waits only a minute, which will not do for these. */
    private static void post(Http http, String path, String type, HttpRequest.BodyPublisher body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(http.address().resolve("/v1/models/" + path))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(PATIENCE)
                .headers("Authorization", "Bearer " + Load.KEY, "Content-Type", type)
                .POST(body)
                .build();
        HttpResponse<String> response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    }

    /** It waits for the buffer now and then, so that no report is lost. */
    private static void report(Http http, LongLog log, int rows) {
        try (var client = RegretlessClient.builder(http.address()).key(Load.KEY).build()) {
            Model model = client.model("reported");
            for (int number = 1; number <= rows; number++) {
                Map<String, String> row = log.row(number);
                assertThat(model.example(LongLog.features(row), LongLog.isClicked(row)))
                        .isTrue();
                if (number % FLUSH_EVERY == 0 || number == rows) {
                    assertThat(client.flush(PATIENCE)).isTrue();
                }
            }
        }
    }

    private void time(int rows, String name, Step step) throws Exception {
        long began = System.nanoTime();
        step.run();
        figures.add(rows + " rows: " + name + ", s", (System.nanoTime() - began) / 1e9);
    }
}
