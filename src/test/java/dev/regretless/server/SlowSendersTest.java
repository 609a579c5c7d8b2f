package dev.regretless.server;

import static dev.regretless.support.Connection.head;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.support.Connection;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The service has four threads and waits long for a sender, so any that held one would stop the test. */
class SlowSendersTest extends SharedService {
    private static final String ROWS = "[" + String.join(",", Rows.examples(0, 10)) + "]";

    private final List<Connection> slow = new ArrayList<>();

    @Override
    String[] properties() {
        return new String[] {
            "server.tomcat.threads.max=4",
            "server.tomcat.threads.min-spare=1",
            "server.tomcat.connection-timeout=10m",
            "regretless.limits.body-time=10m"
        };
    }

    @AfterEach
    void hangUp() throws IOException {
        for (Connection connection : slow) {
            connection.close();
        }
        slow.clear();
    }

    private Connection begin(String sent) throws IOException {
        slow.add(new Connection(server.address()).send(sent));
        return slow.get(slow.size() - 1);
    }

    private static String padded(int bytes) {
        return ROWS + " ".repeat(bytes - ROWS.length());
    }

    @ParameterizedTest
    @ValueSource(ints = {2000, 200_000, 1_500_000})
    void halfSentUpdatesHoldUpNobodyAndAreLearnedOnceWhole(int bytes) throws IOException {
        create("{}");
        String body = padded(bytes);
        while (slow.size() < Math.min(300, 60_000_000 / bytes)) {
            begin(head("POST", m + "/update?skipInvalid=true", "Content-Length: " + bytes)
                    + body.substring(0, bytes * 3 / 4));
        }
        assertThat(predict("{}")).isCloseTo(0.01, within(1e-12));
        assertThat(http.send("POST", m + "/update", padded(3_000_000))
                        .ok()
                        .path("accepted")
                        .asInt())
                .isEqualTo(10);
        for (Connection connection : List.of(slow.get(0), slow.get(slow.size() - 1))) {
            assertThat(connection.send(body.substring(bytes * 3 / 4)).answer().body())
                    .contains("\"duplicates\":10");
            assertThat(connection.post(m + "/predict", "{\"features\":{}}").status())
                    .isEqualTo(200);
        }
    }

    @Test
    void soDoChunkedOnesThatStopWithinAChunksHeader() throws IOException {
        create("{}");
        String size = Integer.toHexString(ROWS.length());
        while (slow.size() < 10) {
            begin(head("POST", m + "/update", "Transfer-Encoding: chunked") + size.charAt(0));
        }
        assertThat(predict("{}")).isCloseTo(0.01, within(1e-12));
        assertThat(slow.get(0)
                        .send(size.substring(1) + "\r\n" + ROWS + "\r\n0\r\n\r\n")
                        .answer()
                        .body())
                .contains("\"accepted\":10");
    }

    @ParameterizedTest
    @CsvSource({
        "POST, /update, 40000000, Accept: */*, 413",
        "POST, /update, 9, Origin: http://other.example, 403",
        "GET, /missing, 9, Accept: */*, 404"
    })
    void aBodyThatIsNotWantedIsAnsweredAtOnceAndItsRestHoldsNoThread(
            String method, String route, int bytes, String header, int status) throws IOException {
        create("{}");
        while (slow.size() < 10) {
            assertThat(begin(head(method, m + route, header, "Content-Length: " + bytes) + "[")
                            .answer()
                            .status())
                    .isEqualTo(status);
        }
        assertThat(predict("{}")).isCloseTo(0.01, within(1e-12));
    }

    @Test
    void aSlowUploadDoesNotHoldUpAnUndo() throws IOException {
        create("{}");
        http.send("POST", m + "/update", ROWS).ok();
        Connection upload = begin(head("PUT", m + "/state", "Expect: 100-continue", "Content-Length: 100000"));
        assertThat(upload.answer().status()).isEqualTo(100);
        upload.send("x".repeat(50_000));
        assertThat(http.undo(m, 0, 10)).isEqualTo(10);
        assertThat(upload.send("x".repeat(50_000)).answer().body()).contains("the snapshot cannot be used");
    }

    @Test
    void aBodyThatBreaksOffIsNotLearned() throws IOException {
        create("{}");
        Connection cut = begin(
                head("POST", m + "/update", "Content-Type: text/x-vw", "Expect: 100-continue", "Content-Length: 99"));
        cut.answer();
        cut.send("1 |f a\n").stopSending();
        assertThat(cut.answer().status()).isBetween(400, 408);
        assertThat(http.version(m)).isZero();
    }

    @Test
    void aMalformedChunkIsTheCallersFault() throws IOException {
        create("{}");
        assertThat(begin(head("POST", m + "/update", "Transfer-Encoding: chunked") + "2\r\n[]\r\nzz\r\n")
                        .answer()
                        .status())
                .isBetween(400, 408);
    }
}
