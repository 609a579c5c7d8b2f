package dev.regretless.release;

import static org.awaitility.Awaitility.await;

import dev.regretless.server.Server;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.Services;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Brings out every metric, some of which exist only with a challenger, a segment, a source or a follower. */
public final class EveryMetric {
    private EveryMetric() {}

    /** Writes their types to the file that it is given. */
    public static void main(String[] arguments) throws IOException {
        Files.write(Path.of(arguments[0]), types(Files.createTempDirectory("metrics")));
    }

    /** Returns the {@code # TYPE} lines of a service and its follower, in order. */
    static List<String> types(Path scratch) throws IOException {
        try (var silentBroker = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
                Server service = Services.start(
                        scratch.resolve("service"),
                        "regretless.connections.silent.bootstrap-servers=127.0.0.1:" + silentBroker.getLocalPort())) {
            var http = new Http(service.address());
            http.put("m", "{'segments':['site'],'sources':[{'connection':'silent','topic':'t'}]}")
                    .ok();
            http.put("m/challengers/c", "{'share':0.5}").ok();
            http.lines("m/update", Rows.examples(0, 500)).ok();
            http.post("m/predict", "{'features':{'site':'s1'}}").ok();
            try (Server follower = Services.start(scratch.resolve("copies"), "regretless.follow=" + http.address())) {
                var copy = new Http(follower.address());
                await().atMost(Duration.ofMinutes(1)).until(() -> copy.get("m").status() == 200);
                return Stream.of(http, copy)
                        .flatMap(it -> it.get("/actuator/prometheus").text().lines())
                        .filter(line -> line.startsWith("# TYPE regretless_"))
                        .distinct()
                        .sorted()
                        .toList();
            }
        }
    }
}
