package dev.regretless.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Example;
import dev.regretless.support.Rows;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatermarkTest {

    private static final long WINDOW = 1000;
    private static final long START = 1_000_000;
    private static final JoinSettings SETTINGS = JoinSettings.of(Rows.settings("{'clickWindow':'%dms'}", WINDOW));

    private final Watermark watermark = new Watermark(SETTINGS);

    private void click(long... times) {
        for (long time : times) {
            watermark.addTime(START + time, START + time);
            watermark.addLag(0, true);
            watermark.passTime(0, Long.MAX_VALUE, 0);
        }
    }

    @Test
    void itTakesTwoClicksToMoveIt() {
        click(0, 10, 5000);
        assertThat(watermark.position()).isEqualTo(START + 10);
        assertThat(watermark.isDelivered(START, 0)).isFalse();

        click(5010);
        assertThat(watermark.isDelivered(START + 4000, 0)).isTrue();
        assertThat(watermark.isDelivered(START + 4001, 0)).isFalse();
    }

    @Test
    void itTakesTwoStragglersToHoldItBackByTwiceTheirDisorder() {
        click(5000, 5000, 2000);
        assertThat(watermark.position()).isEqualTo(START + 5000);

        click(4000);
        assertThat(watermark.position()).isEqualTo(START + 3000);
        assertThat(watermark.isBehind()).isTrue();
    }

    @Test
    void itDoesNotPassTheImpressions() {
        click(5000, 5000);
        watermark.passTime(0, START + 700, 0);

        assertThat(watermark.position()).isEqualTo(START + 700);
    }

    @Test
    void withoutTimesTheLeastDelayIsTheLag() {
        LongStream.range(0, 16).forEach(click -> watermark.addLag(2000 + 50 * click, false));

        watermark.passTime(2999, 0, 0);
        assertThat(watermark.isDelivered(Example.NO_TIME, 0)).isFalse();
        watermark.passTime(3000, 0, 0);
        assertThat(watermark.isDelivered(Example.NO_TIME, 0)).isTrue();
        assertThat(watermark.overtime(0)).isZero();
    }

    @Test
    void aBacklogReachesTheDeadlineOnlyOnceRequestsThatWereSentBesideItHaveCome() {
        click(8000, 8000);
        assertThat(watermark.isPastDeadline(START, 0)).isFalse();

        watermark.passTime(1000, Long.MAX_VALUE, 0);
        watermark.passTime(2000, Long.MAX_VALUE, 0);
        assertThat(watermark.isPastDeadline(START, 0)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTopicThatIsNotReadHoldsImpressionsForGoodOnlyIfNewerOnesWaitToo(boolean paced) {
        click(5000, 5000);
        watermark.configure(SETTINGS, new SourceMarks(START + 500, 0, Long.MAX_VALUE, 0, paced));
        watermark.passTime(100 * WINDOW, Long.MAX_VALUE, 0);

        assertThat(watermark.isDelivered(START, 0)).isFalse();
        assertThat(watermark.isUnread(START, 0)).isTrue();
        assertThat(watermark.isPastDeadline(START, 0)).isEqualTo(!paced);
    }

    @Test
    void clicksThatHadTimesCollectNoOvertimeAfterAReset() {
        click(0, 10);
        watermark.reset();
        watermark.passTime(5 * WINDOW, 0, 0);

        assertThat(watermark.overtime(0)).isZero();
    }

    @Test
    void noDeadlineComesBeforeTheWindowsEnd() {
        long window = Duration.ofDays(60).toMillis();

        assertThat(SETTINGS.forFile(window, true).deadline()).isEqualTo(window);
    }
}
