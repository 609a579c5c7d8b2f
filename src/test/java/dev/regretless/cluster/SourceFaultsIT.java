package dev.regretless.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.ServiceProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What goes wrong between a real broker and a source. The service logs in with a password from a file. */
@EnabledIfSystemProperty(named = "regretless.cluster", matches = "true")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SourceFaultsIT {

    private static final String BROKER = "127.0.0.1:19092";
    private static final String RELAY = "127.0.0.1:19095";
    private static final String PLAIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"regretless\""
                    + " password=\"${file:%s:%s}\";";

    private final AtomicInteger tokens = new AtomicInteger();
    private LocalCluster cluster;
    private Admin admin;
    private HttpServer tokenEndpoint;
    private ServiceProcess service;
    private Http http;

    @BeforeAll
    void up(@TempDir Path directory) throws IOException {
        cluster = new LocalCluster();
        cluster.run("start", "kafka");
        cluster.run("start", "relay");
        admin = Admin.create(Map.of("bootstrap.servers", BROKER));
        startTokenEndpoint();
        Path secrets = Files.writeString(directory.resolve("secrets"), "right=local\nwrong=guess\n");
        var arguments =
                new ArrayList<>(List.of("--data-dir", directory.resolve("data").toString()));
        connect(arguments, "right", "PLAIN", PLAIN.formatted(secrets, "right"));
        connect(arguments, "wrong", "PLAIN", PLAIN.formatted(secrets, "wrong"));
        connect(arguments, "nofile", "PLAIN", PLAIN.formatted(directory.resolve("absent"), "right"));
        for (String name : List.of("oauth", "notoken")) {
            connect(
                    arguments,
                    name,
                    "OAUTHBEARER",
                    "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required clientId=\"a\""
                            + " clientSecret=\"b\";");
            String prefix = "--regretless.connections." + name + ".properties.sasl.";
            arguments.add(prefix
                    + "login.callback.handler.class=org.apache.kafka.common.security.oauthbearer"
                    + ".OAuthBearerLoginCallbackHandler");
            arguments.add(prefix + "oauthbearer.token.endpoint.url=http://127.0.0.1:"
                    + tokenEndpoint.getAddress().getPort() + "/" + name);
        }
        service = new ServiceProcess(ServiceProcess.java("-Xmx256m"), arguments);
        http = service.http();
    }

    private static void connect(List<String> arguments, String name, String mechanism, String login) {
        String prefix = "--regretless.connections." + name + ".";
        arguments.add(prefix + "bootstrap-servers=" + RELAY);
        arguments.add(prefix + "properties.security.protocol=SASL_PLAINTEXT");
        arguments.add(prefix + "properties.sasl.mechanism=" + mechanism);
        arguments.add(prefix + "properties.sasl.jaas.config=" + login);
    }

    private void startTokenEndpoint() throws IOException {
        String token = Stream.of("{'alg':'RS256'}", "{'sub':'a','exp':4000000000,'iat':1}", "signature")
                .map(part -> Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(Rows.json(part).getBytes(UTF_8)))
                .collect(Collectors.joining("."));
        tokenEndpoint = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        tokenEndpoint.createContext("/oauth", exchange -> {
            tokens.incrementAndGet();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write(Rows.json("{'access_token':'%s'}", token).getBytes(UTF_8));
            exchange.close();
        });
        tokenEndpoint.start();
    }

    @AfterAll
    void down() throws IOException {
        service.close();
        tokenEndpoint.stop(0);
        admin.close(Duration.ZERO);
        cluster.close();
    }

    private void read(String connection, String topic) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
        http.put(
                        topic,
                        "{'memory':'1MiB','sources':[{'connection':'%s','topic':'%s','from':'earliest'}]}",
                        connection,
                        topic)
                .ok();
    }

    private static KafkaProducer<String, String> producer(Map<String, Object> more) {
        var settings = new HashMap<>(more);
        settings.put("bootstrap.servers", BROKER);
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    private static void send(KafkaProducer<String, String> producer, String topic, int messages) {
        IntStream.range(0, messages).forEach(any -> producer.send(new ProducerRecord<>(topic, "1 |f a")));
        producer.flush();
    }

    private static void send(String topic, int messages) {
        try (var producer = producer(Map.of())) {
            send(producer, topic, messages);
        }
    }

    private JsonNode awaitSource(String model, String member, Object value) {
        return await().atMost(Duration.ofSeconds(Long.getLong("patience", 120)))
                .until(
                        () -> http.get(model).json().at("/sources/0"),
                        source -> source.path(member).asString().equals(value.toString()));
    }

    /** The broker offers only PLAIN, so a login with a token gets as far as being told so. */
    @ParameterizedTest
    @CsvSource({
        "wrong, the brokers refuse its login",
        "nofile, a file that cannot be read",
        "notoken, gets no ticket or token",
        "oauth, do not offer its SASL mechanism"
    })
    void aLoginThatFailsSaysWhy(String connection, String cause) throws Exception {
        read(connection, connection);

        assertThat(awaitSource(connection, "status", "denied").path("reason").asString())
                .contains(cause)
                .doesNotContain("127.0.0.1", "guess");
        assertThat(!connection.equals("oauth") || tokens.get() > 0).isTrue();
        http.send("DELETE", connection, "").ok();
    }

    @Test
    void aLoginThatMayDescribeAndNotReadIsDeniedUntilItMay() throws Exception {
        var topic = new ResourcePattern(ResourceType.TOPIC, "guarded", PatternType.LITERAL);
        Function<AclOperation, List<AclBinding>> right = operation -> List.of(new AclBinding(
                topic, new AccessControlEntry("User:regretless", "*", operation, AclPermissionType.ALLOW)));
        admin.createAcls(right.apply(AclOperation.DESCRIBE)).all().get();
        read("right", "guarded");
        send("guarded", 3);

        assertThat(awaitSource("guarded", "status", "denied").path("reason").asString())
                .contains("may not describe and read");
        for (long until = System.nanoTime() + Duration.ofSeconds(4).toNanos(); System.nanoTime() - until < 0; ) {
            assertThat(http.get("guarded").json().path("status").asString()).isEqualTo("source-denied");
        }
        admin.createAcls(right.apply(AclOperation.READ)).all().get();
        awaitSource("guarded", "messages", 3);
        awaitSource("guarded", "status", "reading");
    }

    @Test
    void messagesOfAnOpenTransactionAreLag() throws Exception {
        read("right", "open");
        send("open", 2);
        try (var producer = producer(Map.of("transactional.id", "open", "transaction.timeout.ms", 600_000))) {
            producer.initTransactions();
            producer.beginTransaction();
            send(producer, "open", 5);

            awaitSource("open", "messages", 2);
            awaitSource("open", "lag", 5);
            await().until(() ->
                    http.get("open").json().at("/sources/0/lagSeconds").asDouble() > 0);
            producer.commitTransaction();
        }
        awaitSource("open", "messages", 7);
        awaitSource("open", "lag", 0);
    }

    /**
     * As after an unclean election, the log loses its end, and has grown past the reader's offset when that returns.
     */
    @Test
    void aTruncatedLogIsReadOnFromWhereItDiverged() throws Exception {
        read("right", "cut");
        send("cut", 10);
        Path segment = cluster.directory().resolve("kafka/cut-0/00000000000000000000.log");
        long kept = Files.size(segment);
        send("cut", 10);
        awaitSource("cut", "messages", 20);

        cluster.run("kill", "relay");
        cluster.run("kill", "kafka");
        try (FileChannel file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
            file.truncate(kept);
        }
        cluster.run("start", "kafka");
        send("cut", 15);
        cluster.run("start", "relay");

        assertThat(awaitSource("cut", "messages", 35).path("gaps").asInt()).isOne();
    }
}
