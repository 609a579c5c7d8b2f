package dev.regretless.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.follow.http.ServiceAddress;
import dev.regretless.support.FaultyProxy;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeedSenderTest {
    private final ReportBuffer buffer = new ReportBuffer(1 << 20);
    private final AtomicLong now = new AtomicLong();
    private final List<String> losses = new ArrayList<>();

    /** The service has forgotten its keys by the second try. */
    @ParameterizedTest
    @CsvSource({
        "EXAMPLES, 503, 1",
        "IMPRESSIONS, 503, 1",
        "CLICKS, 503, 0",
        "EXAMPLES, 429, 0",
        "EXAMPLES, 401, 0",
        "CLICKS, 400, 0"
    })
    void aBatchIsGivenUpAfterLongOnlyIfItCouldBeLearnedTwice(Feed feed, int firstStatus, long lost) throws IOException {
        try (var service = new FaultyProxy(URI.create("http://127.0.0.1"))) {
            var sender = new FeedSender(
                    new Calls(ServiceAddress.of(service.address(), null)), "m", feed, buffer, now::get, losses::add);
            buffer.offer(feed, "{}".getBytes(UTF_8));
            service.spoil((path, unused) -> FaultyProxy.reply(firstStatus, "no".getBytes(UTF_8)));
            assertThatThrownBy(sender::send).hasMessageContaining("answered " + firstStatus);
            now.addAndGet(Duration.ofMinutes(16).toNanos());
            service.spoil((path, unused) ->
                    FaultyProxy.reply(200, Rows.json("{'accepted':1}").getBytes(UTF_8)));
            sender.send();
            assertThat(buffer.counts()).isEqualTo(new ReportBuffer.Counts(0, 1 - lost, lost));
            assertThat(losses).hasSize((int) lost);
            assertThat(service.requests).hasSize(2 - (int) lost).containsOnly(service.requests.get(0));
        }
    }

    @Test
    void batchesGrowAgainAfterOneRowThatWasTooLarge() throws IOException {
        try (var service = new FaultyProxy(URI.create("http://127.0.0.1"))) {
            var sender = new FeedSender(
                    new Calls(ServiceAddress.of(service.address(), null)),
                    "m",
                    Feed.EXAMPLES,
                    buffer,
                    now::get,
                    losses::add);
            IntStream.range(0, 500).forEach(row -> buffer.offer(Feed.EXAMPLES, "{}".getBytes(UTF_8)));
            service.spoil((path, unused) -> FaultyProxy.reply(
                    losses.isEmpty() ? 413 : 200, Rows.json("{'accepted':1}").getBytes(UTF_8)));
            while (buffer.counts().waiting() > 0) {
                sender.send();
            }
            assertThat(buffer.counts().lost()).isOne();
            assertThat(service.requests).hasSizeLessThan(50);
        }
    }

    @Test
    void whatIsLeftAtTheEndAndWhatComesAfterItIsCountedAsLost() {
        buffer.offer(Feed.CLICKS, new byte[2]);
        buffer.peek(Feed.CLICKS, 1, 1);
        buffer.close();
        buffer.finish(Feed.CLICKS, 0);
        assertThat(buffer.offer(Feed.CLICKS, new byte[2])).isFalse();
        assertThat(buffer.counts()).isEqualTo(new ReportBuffer.Counts(0, 0, 2));
    }
}
