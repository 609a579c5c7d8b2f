package dev.regretless.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReportBufferTest {
    static Stream<Named<Consumer<ReportBuffer>>> reasonsToSend() {
        return Stream.of(
                Named.of("a flush", buffer -> buffer.flush(System.nanoTime())),
                Named.of("a quarter of the buffer", buffer -> buffer.offer(Feed.IMPRESSIONS, new byte[1000])),
                Named.of("closing", ReportBuffer::close));
    }

    @ParameterizedTest
    @MethodSource("reasonsToSend")
    void reportsGatherOnlyUntilThereIsAReasonToSendThem(Consumer<ReportBuffer> reason) throws InterruptedException {
        var buffer = new ReportBuffer(4000);
        buffer.flush(System.nanoTime());
        buffer.offer(Feed.CLICKS, new byte[10]);
        var sender = new Thread(
                () -> buffer.gather(System.nanoTime() + Duration.ofHours(1).toNanos()));
        sender.setDaemon(true);
        sender.start();
        await().until(() -> sender.getState() == Thread.State.TIMED_WAITING);
        reason.accept(buffer);
        sender.join(Duration.ofSeconds(10).toMillis());
        assertThat(sender.isAlive()).isFalse();
    }
}
