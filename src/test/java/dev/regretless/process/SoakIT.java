package dev.regretless.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.format.row.Format;
import dev.regretless.model.Model;
import dev.regretless.support.Http;
import dev.regretless.support.Parallel;
import dev.regretless.support.Rows;
import dev.regretless.support.ServiceProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Mixed load with ever-new ids while models come and go. {@code -Dregretless.soak=30} runs it for so many minutes. */
@EnabledIfSystemProperty(named = "regretless.soak", matches = "\\d+")
class SoakIT {
    private static final String SETTINGS = "{'priorRate':0.1,'memory':'8MiB','clickWindow':'2s'}";
    private static final int SAMPLES = 60;
    private static final int BATCH = 100;

    @TempDir
    Path data;

    private final long end = System.nanoTime()
            + Duration.ofMinutes(Long.getLong("regretless.soak", 0)).toNanos();
    private final List<double[]> samples = new ArrayList<>();

    @Test
    void heapThreadsFilesAndDiskLevelOffAndNoAnswerIsWrong() throws Exception {
        try (var service =
                new ServiceProcess(data, "--regretless.snapshots.interval=20s", "--regretless.snapshots.history=1m")) {
            Http http = service.http();
            List<Parallel.Task> loads =
                    List.of(any -> learn(http), any -> join(http), any -> churn(http), any -> watch(service));
            Parallel.run(loads.size(), loads.size(), i -> loads.get(i).run(i));
            assertThat(service.output()).doesNotContain("ERROR");
        }
        List<String> names = List.of("threads", "open files", "live heap, bytes", "disk, bytes");
        for (int figure = 0; figure < names.size(); figure++) {
            double middle = peak(figure, samples.size() / 3, 2 * samples.size() / 3);
            double last = peak(figure, 2 * samples.size() / 3, samples.size());
            System.out.printf(
                    "%s: peak %,.0f in the middle third and %,.0f in the last%n", names.get(figure), middle, last);
            assertThat(last).as(names.get(figure)).isGreaterThan(5).isLessThan(1.15 * middle + 5);
        }
    }

    private double peak(int figure, int from, int to) {
        return samples.subList(from, to).stream()
                .mapToDouble(sample -> sample[figure])
                .max()
                .orElseThrow();
    }

    private boolean goesOn(long pauseMillis) throws InterruptedException {
        Thread.sleep(pauseMillis);
        return System.nanoTime() < end;
    }

    private static List<String> withNewUsers(List<String> rows) {
        return rows.stream()
                .map(row -> row.replaceFirst("\"id\":(\"\\w+\"),\"features\":\\{", "$0\"user\":$1,"))
                .toList();
    }

    /** Every prediction is checked against a twin in this process. */
    private void learn(Http http) throws InterruptedException {
        http.put("labelled", SETTINGS).ok();
        var twin = new Model(Rows.settings(SETTINGS));
        twin.nameFields(Rows.names("user", "site", "ad", "price"));
        for (int id = 0; goesOn(20); id += BATCH) {
            List<String> rows = withNewUsers(Rows.examples(id, id + BATCH));
            http.lines("labelled/update", rows).ok();
            Rows.train(twin, Format.JSONL, String.join("\n", rows));
            String features = "{'site':'s1','user':'e" + id + "'}";
            assertThat(http.post("labelled/predict", "{'features':" + features + "}")
                            .ok()
                            .path("probability")
                            .asDouble())
                    .isEqualTo(Rows.predict(twin, features));
        }
        assertThat(http.stateChecksum("labelled")).isEqualTo(twin.stateChecksum());
        System.out.printf(
                "%,d examples, %,d evictions%n",
                twin.status().version(), twin.status().evictions());
    }

    private void join(Http http) throws InterruptedException {
        http.put("joined", SETTINGS).ok();
        int id = 0;
        for (; goesOn(20); id += BATCH) {
            http.lines("joined/clicks", Rows.clicks(id, id + BATCH)).ok();
            http.lines("joined/impressions", withNewUsers(Rows.impressions(id, id + BATCH)))
                    .ok();
        }
        JsonNode model = await().until(
                        () -> http.get("joined").ok(),
                        it -> it.at("/join/pending").asLong() == 0);
        assertThat(model.path("examples").asLong() + model.at("/join/withheld").asLong())
                .isEqualTo(id);
        System.out.printf("%,d impressions%n", id);
    }

    private void churn(Http http) throws InterruptedException {
        int round = 0;
        for (; goesOn(200); round++) {
            String name = "m" + round;
            http.put(name, SETTINGS).ok();
            http.put(name + "/challengers/c" + round, "{}").ok();
            http.lines(name + "/update", Rows.examples(0, BATCH)).ok();
            http.post(name + "/snapshots", "").ok();
            assertThat(http.post(name + "/undo", "{'afterVersion':1,'throughVersion':11}")
                            .ok()
                            .path("events")
                            .asInt())
                    .isEqualTo(10);
            http.send("DELETE", name, "").ok();
        }
        System.out.printf("%,d models created and deleted%n", round);
    }

    private void watch(ServiceProcess service) throws IOException, InterruptedException {
        Http http = service.http();
        for (long pause = (end - System.nanoTime()) / 1_000_000 / SAMPLES; goesOn(pause); ) {
            List<String> lines = http.get("/actuator/prometheus").text().lines().toList();
            DoubleStream process = Stream.of("jvm_threads_live_threads", "process_files_open_files")
                    .mapToDouble(name -> lines.stream()
                            .filter(line -> line.startsWith(name))
                            .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                            .findAny()
                            .orElseThrow());
            samples.add(DoubleStream.concat(process, DoubleStream.of(service.liveHeapBytes(), size(data.toFile())))
                    .toArray());
        }
    }

    private static long size(File file) {
        return file.length()
                + Stream.ofNullable(file.listFiles())
                        .flatMap(Stream::of)
                        .mapToLong(SoakIT::size)
                        .sum();
    }
}
