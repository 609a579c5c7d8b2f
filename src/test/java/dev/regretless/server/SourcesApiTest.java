package dev.regretless.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.support.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What a caller sees of sources. Nothing listens at the connection's address. */
class SourcesApiTest extends SharedService {
    private int port;

    @Override
    String[] properties() {
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new String[] {
            "regretless.connections.ad-events.bootstrap-servers=127.0.0.1:" + port,
            "regretless.connections.ad-events.properties.client.id=a-secret",
            "regretless.connections.other.bootstrap-servers=127.0.0.1:" + port
        };
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'connection':'kafka:9092','topic':'t'}                       | the connections are ad-events, other
            {'topic':'t'}                                                 | sources[0].connection
            {'connection':'other','topic':'a b'}                          | sources[0].topic
            {'connection':'other','topic':'t','feed':'click'}             | examples, impressions, clicks
            {'connection':'other','topic':'t','from':'start'}             | latest, earliest or a time
            {'connection':'other','topic':'t','lable':'y'}                | the nearest is 'label'
            {'connection':'other','topic':'t','bootstrapServers':'h:1'}   | unknown key
            {'connection':'other','topic':'t','clicks':'c'}               | goes with 'impressions'
            {'connection':'other','topic':'t','clicks':'all','impressions':'All'} | goes with 'impressions'
            {'connection':'other','topic':'t'},{'connection':'other','topic':'t','feed':'clicks'} | one topic twice
            'other'                                                       | list of at most 8 objects
            """)
    void aBadSourceIsRefusedByNameWhenAModelIsCreatedOrChanged(String source, String saying) {
        http.put(m, "{'sources':[%s]}", source).refused(400, saying);
        create("{'memory':'1MiB'}");
        http.send("PATCH", m, Rows.json("{'sources':[%s]}", source)).refused(400, saying);
    }

    @Test
    void brokersThatAreDownShowInTheStatusAndTheMetricsAndAreNamedNowhere() {
        JsonNode created = create("{'memory':'1MiB','sources':[{'connection':'ad-events','topic':'t','from':1769860800,"
                + "'ignore':'a,b'}]}");
        assertThat(created.at("/settings/sources").toString())
                .isEqualTo(Rows.json("[{'connection':'ad-events','topic':'t','feed':'examples',"
                        + "'from':'2026-01-31T12:00:00Z','ignore':['a','b']}]"));
        http.lines(m + "/update", Rows.examples(0, 10)).ok();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> http.get(m).ok().path("status").asString(), "source-unreachable"::equals);
        assertThat(http.get(m).ok().at("/sources/0/reason").asString()).contains("do not answer");
        assertThat(http.metric("source_fault{connection='ad-events',fault='unreachable',model='" + m + "',topic='t'}"))
                .isOne();
        assertThat(http.get("").text()).doesNotContain("127.0.0.1", "a-secret");

        assertThat(http.send("PATCH", m, "{\"sources\":null}")
                        .ok()
                        .path("status")
                        .asString())
                .isEqualTo("learning");
        await().until(() -> !http.get("/actuator/prometheus").text().contains("regretless_source_fault{"));
    }
}
