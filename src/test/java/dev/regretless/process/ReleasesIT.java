package dev.regretless.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.server.Server;
import dev.regretless.state.FormatLevel;
import dev.regretless.support.Cli;
import dev.regretless.support.Http;
import dev.regretless.support.PublicData;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import dev.regretless.support.ServiceProcess;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** This release beside the jars of the earlier ones. */
@EnabledIfSystemProperty(named = "regretless.cluster", matches = "true")
class ReleasesIT {
    private static final int PROBES = 2000;
    private static final int JUDGED = 10_000;

    @TempDir
    Path data;

    /** A public log, of which the old release learns the rows before {@code learned}. */
    private record Case(String name, int learned) {
        JsonNode send(Http http, String route, int from, int count) throws IOException {
            List<String> lines = PublicData.lines("streams/" + name + ".csv.gz");
            List<String> rows = lines.subList(1 + from, Math.min(lines.size(), 1 + from + count));
            String table = lines.get(0) + "\n" + String.join("\n", rows);
            return http.send("POST", name + "/" + route, "text/csv", table.getBytes(UTF_8))
                    .ok();
        }

        /** Returns the logits of some unseen rows, and then learns the next rows and returns their total loss. */
        Outcome judge(Http http) throws IOException {
            double[] logits = send(http, "predict", learned, PROBES)
                    .path("predictions")
                    .valueStream()
                    .mapToDouble(it -> -Math.log(1 / it.path("probability").asDouble() - 1))
                    .toArray();
            double before = http.totalLoss(name);
            send(http, "update", learned, JUDGED);
            return new Outcome(logits, http.totalLoss(name) - before);
        }
    }

    private record Outcome(double[] logits, double loss) {}

    private static ServiceProcess serve(String release, Path directory) throws IOException, InterruptedException {
        return new ServiceProcess(
                ServiceProcess.java("-Xmx1g", Releases.jar(release)), List.of("--data-dir", directory.toString()));
    }

    @Test
    void onThePublicLogsTheFirstAutoMovesLittleAndLearnsOnAsWell() throws Exception {
        List<Case> cases = List.of(
                new Case("criteo-45k", 35_000),
                new Case("criteo-10k", 5000),
                new Case("avazu-10k", 5000),
                new Case("ipinyou", 35_000),
                new Case("talkingdata", 90_000),
                new Case("kuairand", 100_000));

        try (ServiceProcess old = serve("0.1.0", data.resolve("old"));
                Server server = Services.start(data.resolve("new"))) {
            var today = new Http(server.address());
            for (Case log : cases) {
                old.http()
                        .put(log.name, "{'memory':'64MiB','features':{'fields':{'time_ms':'ignore'}}}")
                        .ok();
                for (int from = 0; from < log.learned; from += 25_000) {
                    log.send(old.http(), "update", from, Math.min(25_000, log.learned - from));
                }
                old.http().copy(log.name, today, log.name);

                Outcome then = log.judge(old.http());
                Outcome now = log.judge(today);
                double shift = IntStream.range(0, PROBES)
                        .mapToDouble(at -> Math.abs(now.logits[at] - then.logits[at]))
                        .average()
                        .orElseThrow();
                System.out.printf("%s: shift %.3f, loss %+.2f%%%n", log.name, shift, 100 * (now.loss / then.loss - 1));
                assertThat(shift).as(log.name).isLessThan(0.2);
                assertThat(now.loss).as(log.name).isLessThan(1.005 * then.loss);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.1.0", "0.2.0"})
    void aDirectoryThatAReleaseFilledOpensAndThatReleaseThenNamesItsFormat(String release) throws Exception {
        Path rows = Files.write(data.resolve("rows.jsonl"), Rows.examples(0, 500));
        Path directory = data.resolve("service");
        try (ServiceProcess old = serve(release, directory)) {
            // This release's command line has to work with the older service.
            Cli.run("replay", rows, "--json", "--server", old.http().address(), "--model", "m", "--settings", "{}")
                    .json();
        }
        try (Server server = Services.start(directory)) {
            assertThat(new Http(server.address()).version("m")).isEqualTo(500);
        }

        try (ServiceProcess old = serve(release, directory)) {
            assertThat(old.exitStatus()).isNotZero();
            assertThat(old.output()).contains("has format " + FormatLevel.NEWEST.number());
        }
        assertThat(Cli.run("verify", directory).out()).contains("model m: sound", "version 500");
    }
}
