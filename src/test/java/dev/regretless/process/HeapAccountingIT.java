package dev.regretless.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.ServiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds what the service counts against what a full collection leaves, so that no structure can be left out of its
 * budget.
 */
@Tag("slow")
class HeapAccountingIT {
    private static final int BATCH = 25_000;

    /** What the service itself may gain between two counts, as it loads classes and fills its buffers. */
    private static final long SLACK_BYTES = 3 << 20;

    private static void send(Http http, String route, int rows, IntFunction<String> row) {
        for (int first = 0; first < rows; first += BATCH) {
            http.lines(
                            route,
                            IntStream.range(first, Math.min(rows, first + BATCH))
                                    .mapToObj(id -> row.apply(id).replace('\'', '"'))
                                    .toList())
                    .ok();
        }
    }

    /** Each fills one kind of structure of the model m, by more than the slack. */
    private static Map<String, Runnable> fillings(Http http) {
        var fillings = new LinkedHashMap<String, Runnable>();
        fillings.put(
                "tables",
                () -> send(
                        http,
                        "m/update",
                        100_000,
                        id -> "{'features':{'a':'v" + id + "','b':'w" + id + "'},'label':" + id % 2 + "}"));
        fillings.put(
                "challengers",
                () -> http.put("m/challengers/c", "{'start':'copy'}").ok());
        fillings.put(
                "event ids", () -> send(http, "m/update", 400_000, id -> "{'id':" + id + ",'features':{},'label':0}"));
        fillings.put(
                "pending impressions",
                () -> send(http, "m/impressions", 250_000, id -> "{'id':" + id + ",'features':{}}"));
        fillings.put("early clicks", () -> send(http, "m/clicks", 200_000, id -> "{'id':'o" + id + "'}"));
        fillings.put("the regret window", () -> {
            http.send("PATCH", "m", Rows.json("{'regret':{'window':100000}}")).ok();
            send(http, "m/update", 100_000, id -> "{'features':{'a':'v1','b':'w1','c':1},'label':0}");
        });
        fillings.put("segments and names", () -> {
            http.send("PATCH", "m", Rows.json("{'segments':['s0','s1','s2','s3','s4','s5','s6','s7']}"))
                    .ok();
            send(
                    http,
                    "m/update",
                    20_000,
                    id -> "{'features':{'s" + id % 8 + "':'" + "x".repeat(100) + id / 40 + "','f" + id % 2000
                            + "':1},'label':" + id % 2 + "}");
        });
        fillings.put("catalogs", () -> {
            for (int number = 0; number < 3; number++) {
                String own = "{'id':%d,'features':{'a':'v%1$d','b':['w%1$d','w" + number + "'],'c':%1$d}}";
                String name = http.post(
                                "m/catalogs",
                                IntStream.range(0, 4000)
                                        .mapToObj(own::formatted)
                                        .collect(Collectors.joining(",", "{'candidates':[", "]}")))
                        .ok()
                        .path("catalog")
                        .asString();
                for (int use = 0; use < 3; use++) {
                    http.post("m/predict", "{'catalog':'%s','top':1,'explore':%b}", name, use == 2)
                            .ok();
                }
            }
        });
        fillings.put("deltas", () -> {
            for (int round = 0; round < 3; round++) {
                assertThat(http.get("m/weights").status()).isEqualTo(200);
                send(http, "m/update", 25_000, id -> "{'features':{'a':'v" + id + "','b':'w" + id + "'},'label':0}");
            }
        });
        return fillings;
    }

    @Test
    void theHeapGrowsByNoMoreThanIsCountedWhicheverStructureIsFilled(@TempDir Path data) throws IOException {
        // Soft references go at each collection here, as they would before the heap ran out.
        List<String> java = new ArrayList<>(ServiceProcess.java("-Xmx512m"));
        java.add(1, "-XX:SoftRefLRUPolicyMSPerMB=0");
        try (var service = new ServiceProcess(
                java,
                List.of(
                        "--data-dir",
                        data.toString(),
                        "--regretless.regret-cpu-share=0",
                        "--regretless.write-timeout=60s"))) {
            Http http = service.http();
            http.put("m", "{'learner':{'type':'bayes'},'memory':'128MiB','regret':{'window':10}}")
                    .ok();
            send(http, "m/update", BATCH, id -> "{'features':{},'label':0}");
            long uncounted = uncountedBytes(service, http);

            for (Map.Entry<String, Runnable> filling : fillings(http).entrySet()) {
                filling.getValue().run();
                long now = uncountedBytes(service, http);
                assertThat(now - uncounted).as(filling.getKey()).isLessThan(SLACK_BYTES);
                uncounted = now;
            }
        }
    }

    private static long uncountedBytes(ServiceProcess service, Http http) throws IOException {
        service.liveHeapBytes();
        return service.liveHeapBytes() - http.get("m").ok().path("memoryBytes").asLong();
    }

    @Test
    void clicksThatMatchNothingNeitherFillASmallHeapNorStopTheNextStart(@TempDir Path data) throws IOException {
        int models = 8;
        List<String> arguments = List.of("--data-dir", data.toString());
        try (var service = new ServiceProcess(ServiceProcess.java("-Xmx96m"), arguments)) {
            Http http = service.http();
            for (int model = 0; model < models; model++) {
                http.put("m" + model, "{'memory':'2MiB'}").ok();
                send(http, "m" + model + "/clicks", 300_000, id -> "{'id':" + id + "}");
            }
            assertThat(service.output()).doesNotContain("OutOfMemory");
        }

        try (var service = new ServiceProcess(ServiceProcess.java("-Xmx96m"), arguments)) {
            Http http = service.http();
            for (int model = 0; model < models; model++) {
                assertThat(http.version("m" + model)).isEqualTo(300_000);
                http.lines("m" + model + "/update", Rows.examples(0, 100)).ok();
            }
        }
    }
}
