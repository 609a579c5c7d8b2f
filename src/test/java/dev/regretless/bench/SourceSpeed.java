package dev.regretless.bench;

import static org.awaitility.Awaitility.await;

import dev.regretless.log.kafka.TopicWriter;
import dev.regretless.support.Http;
import dev.regretless.support.ServiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Messages a second from a backlog in Kafka, beside the same rows over HTTP. The broker shares the processors. */
record SourceSpeed(Path work, Workload rows, Figures figures) {
    private static final String BROKER = "127.0.0.1:19092";
    private static final String JSON = "application/json";
    private static final int MESSAGES = 1_200_000;
    private static final String SAMPLED = "'clickWindow':'1s','downsample':0.1";
    private static final int BATCH = 10_000;
    private static final int CONNECTIONS = 8;
    private static final long START = 1_700_000_000_000L;

    void run() throws Exception {
        broker("start", "kafka");
        try (var topics = new TopicWriter(BROKER);
                ServiceProcess service = Benchmark.service(
                        work.resolve("sources"),
                        "--regretless.snapshots.history=0s",
                        "--regretless.connections.k.bootstrap-servers=" + BROKER)) {
            write(topics, "examples", rows::example);
            write(topics, "impressions", row -> event(row, ",\"features\":" + rows.features(row)));
            write(topics, "clicks", row -> isClicked(row) ? event(row, "") : "");
            write(topics, "rare", row -> isClicked(row) && row % FeedSpeed.THINNED == 0 ? event(row, "") : "");
            Http http = Benchmark.admin(service);
            http.put("ftrl", "{'learner':{'type':'ftrl'}}").ok();
            http.put("joining", "{'clickWindow':'1s'}").ok();
            http.put("sampled", "{%s}", SAMPLED).ok();
            Load json = Load.http(http.address(), "/v1/models/ftrl/update", JSON, i -> rows.jsonBatch(i, 100));
            for (int round = -1; round < Benchmark.ROUNDS; round++) {
                // The first round warms the service up.
                Figures kept = round < 0 ? new Figures() : figures;
                double posted = kept.add(
                        "JSON updates over HTTP/s",
                        100 * json.closed(CONNECTIONS, 5).rate());
                double read = kept.add("examples from a topic/s", read(http, "'learner':{'type':'ftrl'}", "examples"));
                kept.add("**examples from a topic, ratio to HTTP**", read / posted);
                posted = kept.add("impressions over HTTP/s", FeedSpeed.rate(http, "joining", rows, 1));
                read = kept.add(
                        "impressions from a topic/s", read(http, "'clickWindow':'1s'", "impressions", "clicks"));
                kept.add("**impressions from a topic, ratio to HTTP**", read / posted);
                posted = kept.add("downsampled over HTTP/s", FeedSpeed.rate(http, "sampled", rows, FeedSpeed.THINNED));
                read = kept.add("downsampled from a topic/s", read(http, SAMPLED, "impressions", "rare"));
                kept.add("**downsampled from a topic, ratio to HTTP**", read / posted);
            }
        } finally {
            broker("down");
        }
    }

    private boolean isClicked(int row) {
        return rows.vw.get(row % rows.vw.size()).startsWith("1");
    }

    private void broker(String... command) throws Exception {
        if (Benchmark.command(List.of("scripts/cluster", work.resolve("broker").toString()), String.join(" ", command))
                        .start()
                        .waitFor()
                != 0) {
            throw new IOException("scripts/cluster failed");
        }
    }

    /** There are ten a millisecond. */
    private static String event(int row, String rest) {
        return "{\"id\":\"e" + row + "\",\"time\":" + (START + row / 10) + rest + "}";
    }

    private static void write(TopicWriter topics, String topic, IntFunction<String> message) throws IOException {
        topics.create(topic, 6);
        for (int from = 0; from < MESSAGES; from += BATCH) {
            var batch = new LinkedHashMap<String, String>();
            IntStream.range(from, from + BATCH).forEach(row -> batch.put("e" + row, message.apply(row)));
            batch.values().removeIf(String::isEmpty);
            topics.send(topic, batch);
        }
    }

    /**
     * Times a new model from a quarter of the backlog to nine tenths. Before that it is younger than the models that
     * are timed over HTTP, and so slower. A topic has its feed's name, or holds rare clicks.
     */
    private static double read(Http http, String settings, String... topics) {
        String sources = Stream.of(topics)
                .map(topic -> "{'connection':'k','topic':'%s','feed':'%s','from':'earliest'}"
                        .formatted(topic, topic.equals("rare") ? "clicks" : topic))
                .collect(Collectors.joining(","));
        http.put("reading", "{%s,'sources':[%s]}", settings, sources).ok();
        long before = awaitShare(http, 0.25);
        long began = System.nanoTime();
        double rate = (awaitShare(http, 0.9) - before) / ((System.nanoTime() - began) / 1e9);
        http.send("DELETE", "reading", "").ok();
        return rate;
    }

    private static long awaitShare(Http http, double share) {
        return await().atMost(Duration.ofMinutes(5))
                .until(() -> FeedSpeed.released(http.get("reading").ok()), count -> count >= share * MESSAGES);
    }
}
