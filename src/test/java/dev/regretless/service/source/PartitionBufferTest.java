package dev.regretless.service.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.log.Topic;
import dev.regretless.source.SourceStatus;
import dev.regretless.source.SourceStep;
import dev.regretless.support.Rows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PartitionBufferTest {

    private static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    private static final long NOW = START + 86_400_000;

    private final PartitionBuffer buffer = new PartitionBuffer(
            0,
            Rows.settings("{'sources':[{'connection':'k','topic':'t','feed':'clicks'}]}")
                    .sources()
                    .get(0),
            new SourceStatus.Partition(0, 0, false, false));

    /** Fetches clicks with these times, which leave so many more to fetch, and so many in an open transaction. */
    private void fetch(LongStream times, long unfetched, long open) {
        long[] all = times.toArray();
        List<Topic.Message> messages = IntStream.range(0, all.length)
                .mapToObj(at -> new Topic.Message(
                        at,
                        NOW,
                        Rows.json("{'id':'a','time':%d}", START + all[at]).getBytes(UTF_8)))
                .toList();
        long stable = all.length + unfetched;
        buffer.beginFetch(Long.MAX_VALUE);
        buffer.add(
                new Topic.Fetch(messages, all.length, unfetched == 0, false),
                new Topic.Extent("id", List.of(stable + open), List.of(stable)),
                NOW);
        buffer.rewind(0);
    }

    private List<Long> takeAll() {
        var order = new ArrayList<Long>();
        while (buffer.hasNext()) {
            order.add(buffer.nextTime() - START);
            buffer.take();
        }
        return order;
    }

    @Test
    void eachMessageIsOrderedByTheEarliestTimeFromItOn() {
        fetch(LongStream.of(10, 5000, 30, 20, 40), 0, 0);

        assertThat(takeAll()).containsExactly(10L, 20L, 20L, 20L, 40L);
        assertThat(buffer.move())
                .extracting(SourceStep.Move::to, SourceStep.Move::caughtUp)
                .containsExactly(5L, true);
    }

    @Test
    void theLastMessagesWaitUntilThoseBehindThemHaveBeenFetched() {
        fetch(LongStream.range(0, 100), 1, 0);

        assertThat(takeAll()).hasSize(36);
        assertThat(buffer.move())
                .extracting(SourceStep.Move::nextTime, SourceStep.Move::caughtUp)
                .containsExactly(START + 36, false);
    }

    @Test
    void allBeforeAnOpenTransactionIsTakenButThePartitionIsNotCaughtUp() {
        fetch(LongStream.range(0, 10), 0, 3);

        assertThat(takeAll()).hasSize(10);
        assertThat(buffer.move().caughtUp()).isFalse();
    }

    @Test
    void anOldMessageAtTheStartDoesNotDateThePartition() {
        fetch(LongStream.concat(LongStream.of(1), LongStream.range(9000, 9020)), 0, 0);

        assertThat(buffer.move().firstTime() - START).isBetween(9000L, 9005L);
    }

    @Test
    void aStepThatWasNotAppliedIsTakenAgainAndOneThatWasIsNot() {
        fetch(LongStream.of(1, 2, 3), 0, 0);
        buffer.take();
        buffer.rewind(0);
        assertThat(buffer.take().message().offset()).isZero();

        buffer.dropTaken();
        buffer.rewind(0);
        assertThat(buffer.start()).isOne();
        assertThat(takeAll()).containsExactly(2L, 3L);
    }
}
