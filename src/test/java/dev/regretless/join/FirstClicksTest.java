package dev.regretless.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Feed;
import dev.regretless.model.Event;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A click feed that is wrong from the start, so that there is no healthy past to compare it with. */
class FirstClicksTest {
    private static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();

    private final LoggedModel logged = new LoggedModel(Rows.settings("{'learner':{'type':'ftrl'},'clickWindow':'2s'}"));
    private long now = START + 7_200_000;

    private void send(Feed feed, String form, int rows, long time) throws IOException {
        logged.apply(
                now,
                Rows.event(
                        feed,
                        IntStream.range(0, rows)
                                .mapToObj(row -> Rows.json(form, row, time))
                                .toList()));
    }

    private void show(int rows) throws IOException {
        send(Feed.IMPRESSIONS, "{'id':'e%d','time':%d,'features':{'site':'s'}}", rows, START);
    }

    private List<FeedFault> faultsAfter(int seconds) throws IOException {
        for (int second = 0; second < seconds; second++) {
            now += 1000;
            logged.apply(now, new Event.Tick());
        }
        return logged.join().feeds().faults();
    }

    @Test
    void idsThatDifferBetweenTheFeedsShowAndNothingIsLearned() throws IOException {
        show(1000);
        send(Feed.CLICKS, "{'id':'E%d','time':%d}", 100, START + 1);
        assertThat(faultsAfter(4)).containsExactly(FeedFault.JOINS_SHORT);
        faultsAfter(20);
        assertThat(logged.join().withheld()).isEqualTo(1000);

        send(Feed.IMPRESSIONS, "{'id':'f%d','time':%d,'features':{'site':'s'}}", 100, now);
        send(Feed.CLICKS, "{'id':'f%d','time':%d}", 20, now);
        assertThat(faultsAfter(1)).isEmpty();
    }

    @Test
    void clicksThatAreAllDatedAnHourLateShowAfterTheirImpressionsHaveLeft() throws IOException {
        show(100);
        send(Feed.CLICKS, "{'id':'e%d','time':%d}", 60, START + 3_600_000);
        assertThat(faultsAfter(20)).containsExactly(FeedFault.JOINS_SHORT);
    }

    @Test
    void manyImpressionsWithNoClickAtAllShowOnceTheirWindowHasPassed() throws IOException {
        show(20_000);
        assertThat(faultsAfter(1)).isEmpty();
        assertThat(faultsAfter(3)).containsExactly(FeedFault.JOINS_SHORT);
        faultsAfter(20);
        assertThat(logged.join().withheld()).isEqualTo(20_000);
    }

    @Test
    void aClickFeedThatIsMostlyForOtherModelsIsNoFault() throws IOException {
        show(300);
        send(Feed.CLICKS, "{'id':'e%d','time':%d}", 30, START + 1);
        send(Feed.CLICKS, "{'id':'other%d','time':%d}", 3000, START + 1);
        assertThat(faultsAfter(20)).doesNotContain(FeedFault.JOINS_SHORT);
    }

    @Test
    void impressionsWhoseClicksHadToBeForgottenAreDroppedAndNotLearnedAsUnclicked() throws IOException {
        logged.apply(now, new Event.Reconfigure(Map.of("memory", "1MiB")));
        send(Feed.CLICKS, "{'id':'e%d','time':%d}", 100, START + 1);
        send(Feed.CLICKS, "{'id':'f%d','time':%d}", 25_000, START + 1001);
        show(300);
        send(Feed.IMPRESSIONS, "{'id':'f%d','time':%d,'features':{'site':'s'}}", 25_000, START + 1000);

        faultsAfter(20);

        assertThat(logged.join().withheld()).isEqualTo(300);
        assertThat(logged.model().status().tally().exampleCount()).isEqualTo(25_000);
    }

    @Test
    void theClicksOfDroppedImpressionsDoNotRaiseThePrior() throws IOException {
        logged.apply(now, new Event.Reconfigure(Map.of("priorRate", 0.01)));
        show(10_000);
        send(Feed.CLICKS, "{'id':'e%d','time':%d}", 100, START + 1);
        logged.model().leaveLog();
        faultsAfter(20);
        send(Feed.IMPRESSIONS, "{'id':'f%d','time':%d,'features':{'site':'s'}}", 100, now);
        send(Feed.CLICKS, "{'id':'f%d','time':%d}", 1, now);

        assertThat(Rows.predict(logged.model(), "{}")).isCloseTo(0.01, within(0.001));
    }
}
