package dev.regretless.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.format.row.Format;
import dev.regretless.model.Model;
import dev.regretless.support.Cli;
import dev.regretless.support.Feeder;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.ServiceProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class KillIT {
    @TempDir
    Path data;

    @Test
    @Tag("slow")
    void afterSigkillUnderWritersAndSnapshotsEveryAcknowledgedEventIsThereOnce() throws Exception {
        var service = new AtomicReference<>(new ServiceProcess(data));
        try {
            Http http = service.get().http();
            var target = new AtomicReference<>(http);
            http.put("m", "{}").ok();
            var feeder = new Feeder(8, "m", target::get);
            for (int kill = 0; kill < 3; kill++) {
                for (int snapshot = 0; snapshot < 3; snapshot++) {
                    feeder.awaitMore(40);
                    http.post("m/snapshots", "").ok();
                }
                feeder.awaitMore(20);
                CompletableFuture.runAsync(() -> target.get().post("m/snapshots", ""));
                Thread.sleep(5L * kill);
                service.get().close();
                service.set(new ServiceProcess(data));
                http = service.get().http();
                // The feeder still has the old address, so nothing has been sent again yet.
                List<String> acknowledged = feeder.acknowledged().stream()
                        .flatMap(batch -> Feeder.rows(batch).stream())
                        .toList();
                assertThat(http.get("m").ok().path("examples").asInt())
                        .isBetween(acknowledged.size(), acknowledged.size() + 8 * Feeder.BATCH);
                assertThat(http.lines("m/update", acknowledged)
                                .ok()
                                .path("accepted")
                                .asInt())
                        .isZero();
                target.set(http);
            }
            int sent = feeder.finish();
            assertThat(http.get("m").ok().path("examples").asInt()).isEqualTo(sent);
        } finally {
            service.get().close();
        }
    }

    @Test
    void anInterruptedRunEndsAsAnUnbrokenOneAndTheDirectoryHasOneOwner() throws Exception {
        List<String> learners = List.of("ftrl", "ons", "auto");
        try (var first = new ServiceProcess(data)) {
            Http http = first.http();
            for (String type : learners) {
                http.put(type, "{'learner':{'type':'%s'},'memory':'8MiB','priorRate':0.1}", type)
                        .ok();
                http.lines(type + "/update", Rows.examples(0, 3000)).ok();
                http.post(type + "/snapshots", "").ok();
                http.lines(type + "/update", Rows.examples(3000, 5000)).ok();
            }
            try (var intruder = new ServiceProcess(data)) {
                assertThat(intruder.exitStatus()).isEqualTo(1);
                assertThat(intruder.output())
                        .contains("in use by another Regretless process")
                        .doesNotContain("\tat ", "Exception");
            }
        }
        try (var second = new ServiceProcess(data, "--regretless.limits.weight=2", "--regretless.drain=3s")) {
            Http http = second.http();
            for (String type : learners) {
                http.lines(type + "/update", Rows.examples(4000, 10_000)).ok();
                var unbroken =
                        new Model(Rows.settings("{'learner':{'type':'%s'},'memory':'8MiB','priorRate':0.1}", type));
                Rows.train(unbroken, Format.JSONL, String.join("\n", Rows.examples(0, 10_000)));
                unbroken.nameFields(Rows.names("site", "ad", "price"));
                assertThat(http.stateChecksum(type)).isEqualTo(unbroken.stateChecksum());
                assertThat(http.metric("examples_total{model='" + type + "'}")).isEqualTo(5000);
            }
            second.terminate();
            await().until(() -> http.get("/actuator/health/readiness").status() == 503);
            http.post("ons/predict", "{'features':{}}").ok();
            second.exitStatus();
        }
        try (Stream<Path> files = Files.walk(data.resolve("snapshots"))) {
            assertThat(files.filter(file -> file.getFileName().toString().contains("-10000-")))
                    .hasSize(3);
        }
    }

    /** A limit on the size of files gives the same failed writes as a full disk. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aFullDiskIsReportedAndLeavesTheLastSnapshotAndEveryAcknowledgedEvent() throws Exception {
        List<String> limited = Stream.concat(
                        Stream.of("bash", "-c", "ulimit -f 1024; exec \"$@\"", "-"),
                        ServiceProcess.java("-Xmx1g").stream())
                .toList();
        String checksum;
        try (var service = new ServiceProcess(limited, List.of("--data-dir", data.toString()))) {
            Http http = service.http();
            http.put("m", "{}").ok();
            http.lines("m/update", Rows.examples(0, 100)).ok();
            http.post("m/snapshots", "").ok();
            http.lines("m/update", Rows.examples(100, 10_000)).ok();
            http.post("m/snapshots", "").refused(503, "storage failed");
            List<String> tooMany = Rows.examples(10_000, 40_000);
            http.lines("m/update", tooMany).refused(503, "the temporary directory cannot hold the body");
            http.send(
                            "POST",
                            "m/update",
                            "application/x-ndjson",
                            Rows.gzip(String.join("\n", tooMany).getBytes(UTF_8)))
                    .refused(503, "cannot write");
            assertThat(http.lines("m/update", Rows.examples(10_000, 10_100))
                            .ok()
                            .path("version")
                            .asInt())
                    .isEqualTo(10_100);
            assertThat(http.get("m/snapshots").ok().findValuesAsString("version"))
                    .containsExactly("100");
            checksum = http.stateChecksum("m");
        }
        assertThat(Cli.run("verify", data).out()).contains("model m: sound", checksum);
    }
}
