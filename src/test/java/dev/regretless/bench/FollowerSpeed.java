package dev.regretless.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.client.Model;
import dev.regretless.client.RegretlessClient;
import dev.regretless.support.Http;
import dev.regretless.support.Parallel;
import dev.regretless.support.ServiceProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongSupplier;

/** Both kinds of follower, of a model that learns 20,000 Criteo rows a second. */
record FollowerSpeed(Path work, Workload rows, Figures figures) {
    private static final double SECONDS = 10;
    private static final double SHORT_SECONDS = 5;

    private static final double TICKS_A_SECOND = 100;

    private interface Work {
        void run() throws Exception;
    }

    void run() throws Exception {
        try (ServiceProcess service = Benchmark.service(
                work.resolve("followed"),
                "--regretless.snapshots.after-log=100GB",
                "--regretless.snapshots.interval=2h")) {
            Http http = Benchmark.admin(service);
            new LargeModel(work, rows, figures).fill(http, "m", "auto");
            Load updates = updates(http);
            updates.closed(2, SHORT_SECONDS);
            sidecar(service, updates);
            largeModelInProcess(http, updates);
        }
    }

    private Load updates(Http http) {
        return Load.http(http.address(), "/v1/models/m/update", "application/json", i -> rows.jsonBatch(i, 100));
    }

    private void largeModelInProcess(Http http, Load updates) throws Exception {
        try (var client = RegretlessClient.builder(http.address()).key(Load.KEY).build()) {
            double bytes = sentBytes(http);
            long began = System.nanoTime();
            Model model = client.follow("m");
            figures.add("full copy, s", (System.nanoTime() - began) / 1e9);
            figures.add("full copy, MB", (sentBytes(http) - bytes) / 1e6);
            for (int round = 0; round < Benchmark.ROUNDS; round++) {
                beside(
                        updates,
                        () -> figures.add(
                                "**longest lag in process, s**",
                                longestLag(http, () -> model.status().version(), 10)));
            }
        }
    }

    /** The model has learned Criteo's rows once. On rows that come again and again it goes on to serve factors. */
    void tailInProcess() throws Exception {
        try (ServiceProcess service = Benchmark.service(work.resolve("in-process"));
                var client = RegretlessClient.builder(service.http().address())
                        .key(Load.KEY)
                        .build()) {
            Http http = Benchmark.admin(service);
            http.put("m", "{}").ok();
            Load updates = updates(http);
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> updates.closed(2, SHORT_SECONDS).shed() == 0
                            && http.get("m")
                                    .ok()
                                    .at("/interactions/factors/active")
                                    .asBoolean());
            Model model = client.follow("m");
            var auctions = new InProcessAuctions(rows, 100);
            Map<String, IntToDoubleFunction> kinds =
                    new TreeMap<>(Map.of("kept", auctions.of(model, true), "new", auctions.of(model, false)));
            // The service would be on another machine, so here it gets only the processor time that nothing else wants.
            Benchmark.command(List.of("chrt"), "--all-tasks --idle --pid 0 " + service.pid())
                    .start()
                    .waitFor();
            for (IntToDoubleFunction warming : kinds.values()) {
                beside(updates, () -> auctions.rate(warming, SECONDS));
            }
            for (int round = 0; round < Benchmark.ROUNDS; round++) {
                for (Map.Entry<String, IntToDoubleFunction> kind : kinds.entrySet()) {
                    beside(
                            updates,
                            () -> figures.add(
                                    "**p99 with " + kind.getKey() + " candidates beside deltas, µs**",
                                    1000
                                            * auctions.paced(kind.getValue(), SECONDS)
                                                    .p99Millis()));
                }
            }
            assertThat(model.status().local()).isTrue();
        }
    }

    private void sidecar(ServiceProcess service, Load updates) throws Exception {
        Http http = Benchmark.admin(service);
        try (ServiceProcess sidecar = Benchmark.service(
                work.resolve("sidecar"), "--follow", http.address().toString())) {
            Http follower = Benchmark.admin(sidecar);
            Work lag = () ->
                    figures.add("**longest lag of a sidecar, s**", longestLag(http, () -> follower.version("m"), 50));
            beside(updates, () -> longestLag(http, () -> follower.version("m"), 10));
            for (int round = 0; round < Benchmark.ROUNDS; round++) {
                beside(updates, lag);
                double following = processorSeconds(sidecar.pid());
                double learning = threadSeconds(service.pid(), "writer-");
                double sending = threadSeconds(service.pid(), "send-weights");
                double bytes = sentBytes(http);
                beside(updates);
                following = figures.add("sidecar, cores", (processorSeconds(sidecar.pid()) - following) / SECONDS);
                learning = figures.add(
                        "a replica's learning thread, cores",
                        (threadSeconds(service.pid(), "writer-") - learning) / SECONDS);
                figures.add("**sidecar's processor time, % of that thread's**", 100 * following / learning);
                figures.add(
                        "cutting and sending deltas, % of a core",
                        100 * (threadSeconds(service.pid(), "send-weights") - sending) / SECONDS);
                figures.add("**sent to a follower, MB/s**", (sentBytes(http) - bytes) / SECONDS / 1e6);
            }
            assertThat(follower.metric("follower_copies_total{model='m'}")).isOne();
        }
    }

    /** Runs each piece of work on a thread of its own, while the model learns 20,000 rows a second. */
    private void beside(Load updates, Work... work) throws Exception {
        Parallel.run(work.length + 1, work.length + 1, part -> {
            if (part < work.length) {
                work[part].run();
            } else {
                figures.add(
                        "updates/s beside the followers",
                        100 * updates.paced(4, SECONDS, 200).rate());
            }
        });
    }

    /** Returns the longest time from when the service showed a version until the follower had it. */
    private static double longestLag(Http service, LongSupplier followerVersion, int pollMillis)
            throws InterruptedException {
        Deque<long[]> awaited = new ArrayDeque<>();
        long longest = 0;
        for (long end = System.nanoTime() + (long) (SECONDS * 1e9);
                System.nanoTime() < end || !awaited.isEmpty();
                Thread.sleep(pollMillis)) {
            long now = System.nanoTime();
            if (now < end && (awaited.isEmpty() || now - awaited.getLast()[0] > 50_000_000)) {
                awaited.add(new long[] {now, service.version("m")});
            }
            for (long version = followerVersion.getAsLong(); !awaited.isEmpty() && awaited.getFirst()[1] <= version; ) {
                longest = Math.max(longest, System.nanoTime() - awaited.removeFirst()[0]);
            }
        }
        return longest / 1e9;
    }

    private static double sentBytes(Http service) {
        return service.get("m/traffic").ok().path("weightsBytes").asDouble();
    }

    static double processorSeconds(long pid) {
        return ProcessHandle.of(pid)
                        .orElseThrow()
                        .info()
                        .totalCpuDuration()
                        .orElseThrow()
                        .toNanos()
                / 1e9;
    }

    /** Adds up the user and system time of a process's threads whose names begin so. */
    private static double threadSeconds(long pid, String name) throws IOException {
        double ticks = 0;
        for (File thread : Path.of("/proc", Long.toString(pid), "task").toFile().listFiles()) {
            try {
                String stat = Files.readString(thread.toPath().resolve("stat"));
                String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
                ticks += stat.contains("(" + name) ? Long.parseLong(fields[11]) + Long.parseLong(fields[12]) : 0;
            } catch (NoSuchFileException ended) {
                // An idle thread of the server's pool.
            }
        }
        return ticks / TICKS_A_SECOND;
    }
}
