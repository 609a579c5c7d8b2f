package dev.regretless.model.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Feed;
import dev.regretless.measure.anomaly.SegmentValue;
import dev.regretless.model.Event;
import dev.regretless.support.Advertisers;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SegmentsTest {
    private static final String FIELD = "advertiser";
    private static final String SETTINGS =
            "{'learner':{'type':'ftrl'},'segments':['advertiser'],'memory':'1MiB','regret':{'window':1}}";

    private final Advertisers traffic = new Advertisers(4);
    private final WatchedModel watched = new WatchedModel(SETTINGS);

    private void minutes(int count, Advertisers.Fault fault) {
        watched.minutes(count, () -> traffic.examples(1500, fault));
    }

    @Test
    void healthyTrafficIsNeverFlaggedNorAChangeThatAllShare() {
        for (int minute = 0; minute < 120; minute++) {
            double factor = minute < 60 ? 1 : minute < 80 ? 0.4 : 1.35;
            minutes(1, (advertiser, rate) -> factor * rate);
            assertThat(watched.flagged(FIELD)).as("minute %d", minute).isEmpty();
        }
    }

    @Test
    void aBrokenTrackerStaysFlaggedAfterTheModelHasLearnedItAndUntilItIsMended() throws IOException {
        minutes(20, Advertisers.Fault.NONE);
        minutes(10, Advertisers.brokenTracker(2, 0.28));
        for (int step = 0; step < 8; step++) {
            assertThat(watched.flagged(FIELD)).containsExactly("adv2 CLICKS_DOWN");
            minutes(10, Advertisers.brokenTracker(2, 0.28));
            watched.restart();
        }
        SegmentValue broken = watched.monitor().values(FIELD).get(0);
        assertThat(broken.recent().predictedClicks() / broken.recent().clicks()).isLessThan(1.6);
        assertThat(broken.since()).isBetween(16 * WatchedModel.MINUTE, 23 * WatchedModel.MINUTE);

        minutes(30, Advertisers.Fault.NONE);
        assertThat(watched.flagged(FIELD)).isEmpty();
    }

    @Test
    void aRiseIsFlaggedUntilItIsAccepted() {
        Advertisers.Fault bot = (advertiser, rate) -> advertiser == 20 ? 0.6 : rate;
        minutes(20, Advertisers.Fault.NONE);
        minutes(15, bot);
        assertThat(watched.flagged(FIELD)).containsExactly("adv20 CLICKS_UP");

        watched.apply(new Event.AcceptFeeds());
        minutes(15, bot);
        assertThat(watched.flagged(FIELD)).isEmpty();
    }

    @Test
    void aRestartChangesNothingThatFollows() throws IOException {
        var twin = new WatchedModel(SETTINGS);
        for (int minute = 0; minute < 30; minute++) {
            List<String> examples = traffic.examples(1000, Advertisers.brokenTracker(0, minute < 20 ? 1 : 0));
            twin.minutes(1, () -> examples);
            watched.minutes(1, () -> examples);
            watched.restart();
        }
        assertThat(watched.stored()).isEqualTo(twin.stored());
    }

    @Test
    void everNewValuesTakeBoundedMemoryAndDoNotPushOutTheHeavyOnes() {
        var serial = new AtomicInteger();
        for (int minute = 0; minute < 35; minute++) {
            var lines = new ArrayList<String>();
            for (String example : traffic.examples(1500, Advertisers.brokenTracker(2, minute < 20 ? 1 : 0.1))) {
                lines.add(example);
                lines.add(example.replaceFirst("adv\\d+", "x".repeat(200) + serial.incrementAndGet()));
            }
            watched.minutes(1, () -> lines);
        }
        assertThat(watched.flagged(FIELD)).containsExactly("adv2 CLICKS_DOWN");
        assertThat(watched.monitor().values(FIELD))
                .hasSizeLessThanOrEqualTo(512)
                .allMatch(it -> it.value().length() <= 64);
        assertThat(watched.stored().length).isLessThan(400_000);
    }

    @Test
    void theSmallestAndLargestWeightsLeaveAStateThatCanBeRead() throws IOException {
        for (String weight : List.of("1e-200", "1e6", "1e-40", "1")) {
            watched.minutes(
                    20,
                    () -> List.of(Rows.json(
                            "{'features':{'advertiser':'x'},'clicks':20,'impressions':100,'weight':%s}", weight)));
            watched.restart();
            assertThat(watched.monitor().values(FIELD).get(0).surprise()).isFinite();
        }
    }

    @Test
    void aBrokenTrackerIsFlaggedThoughItsAdvertiserThenStopsWinning() {
        minutes(20, Advertisers.Fault.NONE);
        var left = new AtomicInteger(130);
        watched.minutes(
                90,
                () -> traffic.examples(1500, Advertisers.brokenTracker(8, 0.1)).stream()
                        .filter(row -> !row.contains("adv8") || left.decrementAndGet() > 0)
                        .toList());
        assertThat(watched.flagged(FIELD)).containsExactly("adv8 CLICKS_DOWN");
    }

    @Test
    void whileLearningIsHeldTheValueWhoseClicksAreMissingIsNamed() {
        var held = new WatchedModel("{'learner':{'type':'ftrl'},'clickWindow':'10s','segments':['site']}");
        var draws = new SplittableRandom(1);
        for (int second = 0; second < 140; second++, held.pass(1000)) {
            var shown = new ArrayList<String>();
            var clicked = new ArrayList<String>();
            for (int row = 0; row < 200; row++) {
                String id = second + "-" + row;
                shown.add(Rows.json("{'id':'%s','features':{'site':'s%d','ad':'a%d'}}", id, row % 3, row % 7));
                if (draws.nextDouble() < 0.15 && (second < 100 || row % 3 > 0)) {
                    clicked.add(Rows.json("{'id':'%s'}", id));
                }
            }
            held.send(Feed.IMPRESSIONS, shown);
            held.send(Feed.CLICKS, clicked);
        }

        assertThat(held.flagged("site")).containsExactly("s0 CLICKS_DOWN");
        List<SegmentValue> values = held.monitor().values("site");
        assertThat(values.get(0).heldClickShare()).isLessThan(0.1);
        assertThat(values.get(1).heldClickShare()).isBetween(0.8, 1.3);
    }
}
