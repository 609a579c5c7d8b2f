package dev.regretless.model.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Feed;
import dev.regretless.measure.ScoreSums;
import dev.regretless.measure.anomaly.Anomaly;
import dev.regretless.measure.anomaly.Period;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.support.Advertisers;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private static final String FTRL = "{'learner':{'type':'ftrl'},'memory':'1MiB','regret':{'window':1}}";

    private final Advertisers traffic = new Advertisers(2);
    private final WatchedModel watched = new WatchedModel(FTRL);

    private void minutes(int count, int examples, Advertisers.Fault fault) {
        watched.minutes(count, () -> traffic.examples(examples, fault));
    }

    private List<String> anomalies() {
        return watched.report().anomalies().stream()
                .map(it -> it.kind() + " " + it.period().from() / WatchedModel.MINUTE + "-"
                        + it.period().to() / WatchedModel.MINUTE)
                .toList();
    }

    @Test
    void aMinuteHasTheSumsThatAClosedFormGives() {
        var frozen = new WatchedModel("{'priorRate':0.2,'negativeSampleRate':0.5}");
        frozen.apply(new Event.Freeze(true));
        frozen.send(
                Feed.EXAMPLES,
                List.of(
                        Rows.json("{'features':{},'clicks':3,'impressions':10}"),
                        Rows.json("{'features':{},'label':1,'weight':2}")));

        ScoreSums sums = frozen.report().minutes().get(0).sums();
        assertThat(new double[] {
                    sums.examples(),
                    sums.clickCount(),
                    sums.weight(),
                    sums.clicks(),
                    sums.predictedClicks(),
                    sums.loss()
                })
                .containsExactly(
                        new double[] {11, 4, 19, 5, 3.8, -5 * Math.log(0.2) - 14 * Math.log(0.8)}, within(1e-9));
    }

    @Test
    void aFallAndShuffledLabelsAreEachFoundToTheMinute() {
        // Advertisers differ far more here, so that the model has a lead to lose.
        Advertisers.Fault usual = (advertiser, rate) -> advertiser % 2 == 0 ? 0.2 : 0.02;
        minutes(30, 1500, usual);
        minutes(4, 1500, (advertiser, rate) -> 0.4 * usual.apply(advertiser, rate));
        minutes(10, 1500, usual);
        minutes(5, 1500, (advertiser, rate) -> 0.115);
        assertThat(watched.report().anomalies()).extracting(Anomaly::ongoing).containsExactly(false, true);
        minutes(29, 1500, usual);

        assertThat(anomalies()).containsExactly("CLICKS_DOWN 30-34", "LOSS_UP 44-49");
        assertThat(watched.monitor().currentAnomalies())
                .extracting(Anomaly::kind)
                .containsExactly(Anomaly.Kind.LOSS_UP);
    }

    private Anomaly anomaly() {
        assertThat(watched.report().anomalies()).hasSize(1);
        return watched.report().anomalies().get(0);
    }

    @Test
    void aBurstIsFoundToWithinSecondsAndIsUndoneOnlyWhileTheModelLacksIt() throws IOException {
        for (int second = 0; second < 600; second++) {
            double clickRate = second >= 345 && second < 428 ? 0.3 : 0.05;
            watched.send(Feed.EXAMPLES, traffic.examples(50, (advertiser, rate) -> clickRate));
            watched.pass(1000);
        }
        watched.restart();
        Period burst = anomaly().period();
        assertThat(burst.from()).isCloseTo(345_000, within(3000L));
        assertThat(burst.to()).isCloseTo(428_000, within(3000L));
        assertThat(burst.afterVersion()).isCloseTo(345 * 50, within(150L));
        assertThat(burst.throughVersion()).isCloseTo(428 * 50, within(150L));

        watched.restore(Event.Cause.UNDO, new EventRange(false, burst.afterVersion(), burst.afterVersion() + 420), 0);
        assertThat(anomaly().undoneShare()).isCloseTo(0.1, within(0.01));
        assertThat(watched.monitor().currentAnomalies()).hasSize(1);

        long partly = watched.version();
        watched.restore(Event.Cause.UNDO, new EventRange(true, 344_999, 427_999), 0);
        assertThat(watched.monitor().currentAnomalies()).isEmpty();

        watched.restart();
        watched.restore(Event.Cause.TAKE_BACK, EventRange.NONE, partly);
        assertThat(anomaly().undoneShare()).isCloseTo(0.1, within(0.01));
        assertThat(watched.report().minutes().get(6).undone()).isFalse();
    }

    @Test
    void aFallThatIsAcceptedStaysSoAndBecomesTheUsual() {
        minutes(30, 1500, (advertiser, rate) -> 0.2);
        minutes(3, 1500, (advertiser, rate) -> 0.05);
        assertThat(anomaly().accepted()).isFalse();

        watched.apply(new Event.AcceptFeeds());
        minutes(10, 1500, (advertiser, rate) -> 0.05);
        assertThat(anomaly().accepted()).isTrue();
        assertThat(watched.monitor().currentAnomalies()).isEmpty();
    }

    @Test
    void aDailyCycleAndReportsThatDifferFromMinuteToMinuteAreNoAnomaly() {
        var random = new Random(3);
        for (double spread : new double[] {0, 0.4}) {
            var cycling = new WatchedModel(FTRL);
            for (int minute = 0; minute < 2880; minute++) {
                double cycle = Math.sin(minute * 2 * Math.PI / 1440);
                int shown = (int) (10_000 * (1.2 + cycle));
                double expected = shown * 0.02 * (1 + 0.4 * cycle) * (1 + spread * (minute % 3 - 1));
                long clicks = Math.max(0, Math.round(expected + Math.sqrt(expected) * random.nextGaussian()));
                cycling.minutes(
                        1, () -> List.of(Rows.json("{'features':{},'clicks':%d,'impressions':%d}", clicks, shown)));
            }
            assertThat(cycling.report().anomalies())
                    .filteredOn(it -> it.period().from() > 10 * WatchedModel.MINUTE)
                    .isEmpty();
        }
    }

    @Test
    void anImpressionCountsInTheMinuteInWhichItArrived() {
        var joined = new WatchedModel("{'learner':{'type':'ftrl'},'clickWindow':'90s'}");
        for (int second = 0; second < 300; second++) {
            List<Advertisers.Showing> shown = traffic.next(second < 180 ? 1 + second / 60 : 0, Advertisers.Fault.NONE);
            joined.apply(new Event.Tick());
            if (!shown.isEmpty()) {
                joined.send(
                        Feed.IMPRESSIONS,
                        shown.stream().map(Advertisers.Showing::impression).toList());
                shown.stream()
                        .filter(Advertisers.Showing::click)
                        .forEach(it -> joined.send(Feed.CLICKS, List.of(Rows.json("{'id':'i%d'}", it.id()))));
            }
            joined.pass(1000);
        }
        assertThat(joined.report().minutes())
                .extracting(minute -> minute.sums().examples())
                .containsExactly(60.0, 120.0, 180.0);
    }

    @Test
    void minutesReachBackTwoDaysAndHoursAMonthInBoundedMemory() throws IOException {
        List<String> one = traffic.examples(1, Advertisers.Fault.NONE);
        watched.minutes(40 * 1440, () -> one);
        watched.restart();

        Monitor.Report report = watched.report();
        assertThat(report.minutes()).hasSize(2880);
        assertThat(report.hours())
                .hasSize(34 * 24)
                .allMatch(hour -> hour.sums().examples() == 60 && hour.throughVersion() - hour.afterVersion() == 60);
        assertThat(watched.stored().length).isLessThan(450_000);
    }

    @Test
    void impressionsThatWereDroppedForLostClicksAreAnAnomalyOfTheMinutesInWhichTheyCame() {
        var joined = new WatchedModel("{'learner':{'type':'ftrl'},'clickWindow':'4s'}");
        for (int second = 0; second < 420; second++) {
            double kept = second >= 130 && second < 290 ? 0.1 : 1;
            List<Advertisers.Showing> shown = traffic.next(250, (advertiser, rate) -> kept * rate);
            joined.send(
                    Feed.IMPRESSIONS,
                    shown.stream().map(Advertisers.Showing::impression).toList());
            joined.send(
                    Feed.CLICKS,
                    shown.stream()
                            .filter(Advertisers.Showing::click)
                            .map(it -> Rows.json("{'id':'i%d'}", it.id()))
                            .toList());
            joined.pass(1000);
        }
        Anomaly lost = joined.report().anomalies().get(0);
        assertThat(joined.report().anomalies()).extracting(Anomaly::kind).containsExactly(Anomaly.Kind.CLICKS_MISSING);
        assertThat(List.of(lost.period().from(), lost.period().to())).containsExactly(120_000L, 300_000L);
        assertThat(lost.period().withheld() + lost.period().sums().examples()).isEqualTo(180 * 250);
    }

    @Test
    void theTopTenthOfEachMinuteSurvivesARestart() throws IOException {
        var twin = new WatchedModel(FTRL);
        for (int minute = 0; minute < 4; minute++) {
            List<String> examples = traffic.examples(1500, Advertisers.Fault.NONE);
            watched.minutes(1, () -> examples);
            twin.minutes(1, () -> examples);
            watched.restart();
        }

        assertThat(watched.stored()).isEqualTo(twin.stored());
        assertThat(watched.report().minutes().get(3).top().observed()).isPositive();
    }
}
