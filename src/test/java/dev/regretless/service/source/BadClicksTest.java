package dev.regretless.service.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.engine.SourceCondition;
import dev.regretless.join.FeedFault;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A click topic whose producer goes wrong for a while. Every fourth impression is clicked, and a window holds 24. */
@Tag("slow")
class BadClicksTest extends ReadingEngine {
    private static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    private static final int ROWS = 4000;
    private static final int FAULT_FROM = 1000;
    private static final int FAULT_UNTIL = 2000;
    private static final String CLICK = "{'id':'e%d','time':%d}";

    /** The faulty clicks have the form given, with their row and time. The last ones are for no impression. */
    private void read(String faulty, int faultUntil) throws IOException {
        topics.create("shown");
        topics.create("clicked");
        topics.add(
                "shown",
                IntStream.range(0, ROWS)
                        .mapToObj(row -> Rows.json("{'id':'e%d','time':%d,'site':'s'}", row, START + 10_000L * row))
                        .toList(),
                MemoryTopics::byHash);
        var sent = new AtomicInteger();
        topics.add(
                "clicked",
                IntStream.range(0, ROWS + 400)
                        .filter(row -> row % 4 == 0)
                        .mapToObj(row -> Rows.json(
                                row >= FAULT_FROM && row < faultUntil ? faulty : CLICK, row, START + 10_000L * row + 1))
                        .toList(),
                any -> sent.getAndIncrement() % MemoryTopics.PARTITIONS);
        create("{'memory':'1MiB','learner':{'type':'ftrl'},'clickWindow':'4m','sources':["
                + "{'connection':'k','topic':'shown','feed':'impressions','from':'earliest'},"
                + "{'connection':'k','topic':'clicked','feed':'clicks','from':'earliest'}]}");
        startPod(any -> true);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'id':'e%d','time':%d0}", "e%d,%d", "{'impression':'e%d','time':%d}"})
    void badClicksHoldTheirImpressionsAndSkippingThemDropsThose(String faulty) throws IOException {
        read(faulty, FAULT_UNTIL);
        until(() -> condition(1) == SourceCondition.STOPPED);
        model.steering().acceptFeeds();
        until(() -> examples() + status().join().withheld() == ROWS);
        assertThat(examples()).isGreaterThan(FAULT_FROM);
        assertThat(examples() - 4 * status().tally().clickCount()).isBetween(-8L, 40L);
    }

    @Test
    void clicksThatFindNoImpressionDoNotMakeTheImpressionsDue() throws IOException {
        read("{'id':'E%d','time':%d}", ROWS);
        untilRead(0, ROWS);
        untilRead(1, (ROWS + 400) / 4);
        assertThat(examples()).isBetween(FAULT_FROM - 50L, FAULT_FROM + 40L);
        assertThat(status().join().feeds().faults()).contains(FeedFault.CLICKS_STOPPED);
    }
}
