package dev.regretless.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdempotencyKeyTest {
    private static final long MINUTE = 60_000;
    private static final long START = 1_800_000_000_000L;

    private final LoggedModel logged = new LoggedModel(Rows.settings("{'learner':{'type':'ftrl'}}"));

    private int accepted(long time, long key, String site) throws IOException {
        ExampleBatch rows = Rows.event(Feed.EXAMPLES, List.of(Rows.json("{'features':{'site':'%s'},'label':1}", site)))
                .batch();
        return logged.apply(time, new Event.Rows(Feed.EXAMPLES, key, rows)).accepted();
    }

    private void tick(long from, long to) throws IOException {
        for (long time = from; time < to; time += 1000) {
            logged.apply(time, new Event.Tick());
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {15, 16, 120, 600_000, -16, -600_000})
    void aPodWhoseClockIsWrongMakesNoRetryCountTwice(long minutesAhead) throws IOException {
        long wrong = START + minutesAhead * MINUTE;
        assertThat(accepted(START, 1, "a") + accepted(wrong, 2, "b")).isEqualTo(2);
        tick(wrong, wrong + MINUTE);
        logged.restart();

        for (long now : List.of(START + MINUTE, wrong + MINUTE)) {
            assertThat(accepted(now, 1, "a") + accepted(now, 2, "b")).isZero();
        }
    }

    @Test
    void aKeyIsForgottenAfterAQuarterOfAnHourOfTraffic() throws IOException {
        accepted(START, 1, "a");
        tick(START, START + 15 * MINUTE - 1000);
        assertThat(accepted(START + 15 * MINUTE - 1000, 1, "a")).isZero();
        logged.restart();
        tick(START + 15 * MINUTE, START + 17 * MINUTE);

        assertThat(accepted(START + 17 * MINUTE, 1, "a")).isOne();
    }

    @Test
    void aQuietModelTakesOtherRowsUnderAnOldKeyOnce() throws IOException {
        accepted(START, 1, "a");
        assertThatThrownBy(() -> accepted(START + 14 * MINUTE, 1, "b")).hasMessageContaining("other rows");

        assertThat(accepted(START + 16 * MINUTE, 1, "b")).isOne();
        assertThat(accepted(START + 17 * MINUTE, 1, "b")).isZero();
    }
}
