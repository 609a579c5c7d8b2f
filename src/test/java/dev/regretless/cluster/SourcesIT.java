package dev.regretless.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import dev.regretless.format.json.Json;
import dev.regretless.log.kafka.TopicWriter;
import dev.regretless.server.Server;
import dev.regretless.support.Cli;
import dev.regretless.support.Http;
import dev.regretless.support.PublicData;
import dev.regretless.support.Rows;
import dev.regretless.support.ServiceProcess;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Sources over a real broker, with six partitions a topic. */
@EnabledIfSystemProperty(named = "regretless.cluster", matches = "true")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SourcesIT {
    private static final String BROKER = "127.0.0.1:19092";
    private static final String CONNECTION = "--regretless.connections.local.bootstrap-servers=" + BROKER;
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final int PARTITIONS = 6;
    private static final Pattern CELL = Pattern.compile("(\"[^\"]*\"|[^,]*),");
    private static final long WINDOW = 3_600_000;
    private static final String FEEDS = "{'memory':'32MiB','clickWindow':'1h','sources':["
            + "{'connection':'local','topic':'shown','feed':'impressions','from':'earliest','time':'time_ms'},"
            + "{'connection':'local','topic':'%s','feed':'clicks','from':'earliest'}]}";

    private LocalCluster cluster;
    private TopicWriter writer;
    private Admin admin;
    private final Map<String, String> clicks = new LinkedHashMap<>();
    private int rows;
    private JsonNode replayed;

    @BeforeAll
    void up() throws IOException {
        cluster = new LocalCluster();
        writer = new TopicWriter(BROKER);
        cluster.run("start", "kafka");
        admin = Admin.create(Map.of("bootstrap.servers", BROKER));
    }

    @AfterAll
    void down() throws IOException {
        admin.close(Duration.ZERO);
        writer.close();
        cluster.close();
    }

    private void write(String topic, Map<String, String> messages) throws IOException {
        writer.create(topic, PARTITIONS);
        writer.send(topic, messages);
    }

    /**
     * Each click comes at any time in its window. Clicks for no impression follow a day later, to end the last window.
     */
    private void writeKuaiRand() throws IOException {
        Path file = PublicData.file("streams/kuairand.csv.gz");
        if (replayed != null) {
            return;
        }
        List<String> lines = PublicData.lines("streams/kuairand.csv.gz");
        String[] names = lines.get(0).split(",");
        var shown = new LinkedHashMap<String, String>();
        var clicked = new ArrayList<Map.Entry<String, Long>>();
        var random = new SplittableRandom(1);
        for (String line : lines.subList(1, lines.size())) {
            String[] cells = CELL.matcher(line + ",")
                    .results()
                    .map(cell -> cell.group(1))
                    .toArray(String[]::new);
            String id = "e" + shown.size();
            var message = new LinkedHashMap<>(Map.of("id", id));
            IntStream.range(1, names.length).forEach(at -> message.put(names[at], cells[at].replace("\"", "")));
            shown.put(id, Json.write(message));
            if (cells[0].equals("1")) {
                clicked.add(Map.entry(
                        id, Long.parseLong(cells[1]) + (long) (WINDOW * Math.pow(random.nextDouble(), 4))));
            }
        }
        clicked.sort(Map.Entry.comparingByValue());
        long end = clicked.get(clicked.size() - 1).getValue() + 24 * WINDOW;
        IntStream.range(0, 100).forEach(extra -> clicked.add(Map.entry("x" + extra, end + extra)));
        clicked.forEach(it -> clicks.put(it.getKey(), Rows.json("{'id':'%s','time':%d}", it.getKey(), it.getValue())));
        rows = shown.size();
        write("shown", shown);
        write("clicked", clicks);
        replayed = Cli.run("replay", file, "--time", "time_ms", "--delay", "1h", "--json")
                .json();
    }

    private static JsonNode awaitView(Http service, String model, Predicate<JsonNode> condition) {
        return await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                .until(() -> service.get(model).json(), condition);
    }

    private static JsonNode awaitExamples(Http service, String model, long examples) {
        return awaitView(service, model, view -> view.path("examples").asLong() >= examples);
    }

    private void assertLikeTheFile(JsonNode view) {
        System.out.println(view.path("name") + " has the log loss " + view.path("logLoss") + ", and the replay "
                + replayed.path("logLoss"));
        assertThat(view.path("examples").asLong())
                .isEqualTo(replayed.path("examples").asLong());
        assertThat(view.path("clicks").asLong())
                .isEqualTo(replayed.path("clicks").asLong());
        assertThat(view.at("/sources/0/messages").asLong()).isEqualTo(rows);
        assertThat(view.path("logLoss").asDouble())
                .isCloseTo(replayed.path("logLoss").asDouble(), withinPercentage(0.5));
    }

    @Test
    @Order(1)
    void aSmallHeapReadsKuaiRandThroughAStalledPartitionAndAKill(@TempDir Path data) throws IOException {
        writeKuaiRand();
        var prompt = new LinkedHashMap<String, String>();
        var heldBack = new LinkedHashMap<String, String>();
        clicks.forEach((id, click) -> {
            int partition = BuiltInPartitioner.partitionForKey(id.getBytes(UTF_8), PARTITIONS);
            (partition == 3 && prompt.size() > clicks.size() / 3 ? heldBack : prompt).put(id, click);
        });
        write("stalling", prompt);
        List<String> arguments = List.of("--data-dir", data.toString(), CONNECTION);
        try (var service = new ServiceProcess(ServiceProcess.java("-Xmx192m"), arguments)) {
            Http http = service.http();
            http.put("m", FEEDS, "stalling").ok();
            JsonNode stalled = awaitView(http, "m", view -> {
                assertThat(view.at("/join/pending").asLong()).isLessThan(5000);
                return view.path("status").asString().equals("source-stalled");
            });
            assertThat(stalled.at("/sources/1/partitions/3/stalled").asBoolean())
                    .isTrue();
            assertThat(stalled.at("/sources/0/lag").asLong()).isGreaterThan(rows / 2);
            write("stalling", heldBack);
            awaitExamples(http, "m", 2L * rows / 3);
        }
        try (var service = new ServiceProcess(ServiceProcess.java("-Xmx192m"), arguments)) {
            assertLikeTheFile(awaitExamples(service.http(), "m", rows));
        }
    }

    @Test
    @Order(2)
    void onlyCommittedMessagesAreReadAndAMissingTopicAndAGapShow(@TempDir Path data) throws Exception {
        String settings = "{'memory':'1MiB','sources':[{'connection':'local','topic':'text'}]}";
        try (Server server = Services.start(data, CONNECTION.substring(2));
                var producer = new KafkaProducer<>(
                        Map.<String, Object>of(
                                "bootstrap.servers", BROKER, "transactional.id", "t", "compression.type", "snappy"),
                        new StringSerializer(),
                        new StringSerializer())) {
            var http = new Http(server.address());
            http.put("m", settings).ok();
            awaitView(http, "m", view -> view.path("status").asString().equals("source-missing-topic"));
            writer.create("text", PARTITIONS);
            producer.initTransactions();
            for (boolean commits : List.of(true, false, true, false)) {
                producer.beginTransaction();
                IntStream.range(0, 10)
                        .forEach(any ->
                                producer.send(new ProducerRecord<>("text", 0, null, (commits ? "0" : "1") + " |f a")));
                producer.flush();
                (commits ? (Runnable) producer::commitTransaction : (Runnable) producer::abortTransaction).run();
            }
            JsonNode read = awaitView(
                    http, "m", view -> view.at("/sources/0/partitions/0/offset").asLong() == 44);
            assertThat(List.of(
                            read.path("examples").asInt(),
                            read.path("clicks").asInt(),
                            read.at("/sources/0/lag").asInt()))
                    .containsExactly(20, 0, 0);

            http.put("new", settings).ok();
            http.send("PATCH", "m", "{\"sources\":[]}").ok();
            producer.beginTransaction();
            IntStream.range(0, 10).forEach(any -> producer.send(new ProducerRecord<>("text", 0, null, "1 |f a")));
            producer.commitTransaction();
            assertThat(awaitExamples(http, "new", 10).path("clicks").asInt()).isEqualTo(10);
            admin.deleteRecords(Map.of(new TopicPartition("text", 0), RecordsToDelete.beforeOffset(47)))
                    .all()
                    .get();
            http.send("PATCH", "m", Rows.json(settings)).ok();
            assertThat(awaitExamples(http, "m", 27).at("/sources/0/missed").asInt())
                    .isEqualTo(3);
        }
    }

    @Tag("long")
    @Test
    @Order(3)
    void aClusterLosesAndDoublesNothingWhileReplicasAndTheBrokerAreKilled() throws Exception {
        writeKuaiRand();
        var plain = new LinkedHashMap<String, String>();
        IntStream.range(0, rows).forEach(row -> plain.put("k" + row, (row % 7 == 0 ? "1" : "0") + " |f a" + row % 100));
        writer.create("plain", PARTITIONS);
        cluster.run("start", "s3");
        for (String pod : List.of("1", "2")) {
            cluster.run("start", pod, CONNECTION);
        }
        Http first = LocalCluster.replica(1);
        first.put("feeds", FEEDS, "clicked").ok();
        first.put(
                        "plain",
                        "{'memory':'1MiB','learner':{'type':'ftrl'},'sources':[{'connection':'local',"
                                + "'topic':'plain','from':'earliest'}]}")
                .ok();

        List<List<String>> upsets = List.of(
                List.of("start", "3", CONNECTION),
                List.of("kill", "2"),
                List.of("kill", "kafka"),
                List.of("stop", "3"),
                List.of("start", "2", CONNECTION));
        List<Map.Entry<String, String>> unsent = List.copyOf(plain.entrySet());
        for (int turn = 0; turn < upsets.size(); turn++) {
            awaitExamples(first, "feeds", (long) turn * rows / 8);
            int from = turn * rows / upsets.size();
            writer.send(
                    "plain",
                    unsent.subList(from, (turn + 1) * rows / upsets.size()).stream()
                            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
            awaitExamples(first, "plain", from + 1);
            cluster.run(upsets.get(turn).toArray(String[]::new));
            if (upsets.get(turn).contains("kafka")) {
                awaitView(
                        first,
                        "feeds",
                        view -> view.at("/sources/0/status").asString().equals("unreachable"));
                assertThat(first.get("feeds").ok().path("examples").asLong()).isLessThan(rows);
                cluster.run("start", "kafka");
            }
        }

        assertLikeTheFile(awaitExamples(first, "feeds", rows));
        assertCommittedAndShared("plain", rows);
        JsonNode counted = awaitExamples(first, "plain", rows);
        assertThat(List.of(
                        counted.path("examples").asInt(), counted.path("clicks").asInt()))
                .containsExactly(rows, (rows + 6) / 7);
        for (String model : List.of("feeds", "plain")) {
            await().atMost(PATIENCE)
                    .until(() -> first.stateChecksum(model)
                            .equals(LocalCluster.replica(2).stateChecksum(model)));
        }
    }

    private void assertCommittedAndShared(String model, long messages) throws Exception {
        String group = admin.listGroups().all().get().stream()
                .map(GroupListing::groupId)
                .filter(id -> id.startsWith("regretless." + model + "."))
                .findAny()
                .orElseThrow();
        await().atMost(PATIENCE).untilAsserted(() -> {
            assertThat(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().values().stream()
                            .mapToLong(OffsetAndMetadata::offset)
                            .sum())
                    .isEqualTo(messages);
            assertThat(admin.describeConsumerGroups(List.of(group))
                            .all()
                            .get()
                            .get(group)
                            .members())
                    .extracting(member -> member.assignment().topicPartitions().size())
                    .containsExactly(3, 3);
        });
    }
}
