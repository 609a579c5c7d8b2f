package dev.regretless.log.kafka;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

class KafkaSettingsTest {
    /** Kafka's own clients check their settings as they are made, and here they have no broker. */
    @Test
    void theClientsStartWithTheLongTimeOutsThatManagedServicesRecommend() throws IOException {
        var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        try (silent) {
            var settings = new KafkaSettings(
                    Map.of(
                            "bootstrap.servers",
                            "127.0.0.1:" + silent.getLocalPort(),
                            "request.timeout.ms",
                            "60000",
                            "linger.ms",
                            "5"),
                    "p",
                    3,
                    2,
                    Map.of(),
                    1 << 20,
                    Duration.ofSeconds(4));
            var bytes = new ByteArraySerializer();
            assertThatCode(() -> {
                        Admin admin = Admin.create(settings.admin());
                        var producer = new KafkaProducer<>(settings.producer(), bytes, bytes);
                        // A producer that has connected would otherwise wait out its time-out before it closed.
                        silent.close();
                        admin.close(Duration.ZERO);
                        producer.close(Duration.ZERO);
                    })
                    .doesNotThrowAnyException();
        }
    }
}
