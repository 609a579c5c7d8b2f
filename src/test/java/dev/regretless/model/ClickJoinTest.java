package dev.regretless.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Features;
import dev.regretless.feature.Feed;
import dev.regretless.format.row.Format;
import dev.regretless.input.Refusal;
import dev.regretless.join.JoinStatus;
import dev.regretless.learn.math.Logistic;
import dev.regretless.measure.Tally;
import dev.regretless.measure.regret.Regret;
import dev.regretless.service.view.SummaryView;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.PublicData;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClickJoinTest {
    private static final String SETTINGS = "{'clickWindow':'60s'}";

    private Model model = new Model(Rows.settings(SETTINGS));
    private long second = 1_000_000;

    private Receipt send(Feed feed, String... lines) {
        return model.apply(
                new TimedEvent(
                        1000 * second,
                        Rows.event(feed, Stream.of(lines).map(Rows::json).toList())),
                Delivery.DIRECT);
    }

    private Receipt show(String id) {
        return send(Feed.IMPRESSIONS, "{'id':'" + id + "','features':{'ad':'a'}}");
    }

    private Receipt click(String id) {
        return send(Feed.CLICKS, "{'id':'" + id + "'}");
    }

    private void pass(long seconds) {
        LongStream.range(0, seconds)
                .forEach(unused -> model.apply(new TimedEvent(1000 * ++second, new Event.Tick()), Delivery.DIRECT));
    }

    @Test
    void aClickWaitsAsLongAsANonClick() {
        show("a");
        show("b");
        click("a");
        pass(59);
        assertThat(model.status().tally().exampleCount()).isZero();
        pass(1);
        assertThat(model.status().tally())
                .extracting(Tally::exampleCount, Tally::clickCount)
                .containsExactly(2L, 1L);
    }

    @Test
    void earlyRepeatedLateAndOrphanClicksAreEachCountedOnce() {
        click("early");
        click("orphan");
        pass(30);
        show("early");
        show("late");
        assertThat(show("early").duplicates() + click("early").duplicates()).isEqualTo(2);
        pass(70);
        assertThat(click("late").accepted()
                        + click("late").accepted()
                        + show("late").accepted())
                .isEqualTo(1);
        assertThat(model.status().join())
                .extracting(JoinStatus::pending, JoinStatus::joined, JoinStatus::late, JoinStatus::orphans)
                .containsExactly(0L, 1L, 1L, 1L);
        assertThat(model.status().join().delays()).containsExactly(1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0);
        assertThat(model.status().tally().clickCount()).isEqualTo(1);
    }

    @Test
    void aClickStopsWaitingOnceItsImpressionHasCome() throws IOException {
        List.of("a", "b", "c").forEach(this::click);
        show("b");
        assertThat(model.status().join().waitingClicks()).isEqualTo(2);
        model = Rows.restarted(model);
        assertThat(model.status().join().waitingClicks()).isEqualTo(2);
        pass(61);
        show("a");
        assertThat(model.status().join())
                .extracting(JoinStatus::waitingClicks, JoinStatus::joined)
                .containsExactly(0L, 2L);
    }

    @Test
    void timeInWhichTheLogWasShutDoesNotCount() {
        show("a");
        second += 3600;
        click("a");
        assertThat(model.status().join())
                .extracting(JoinStatus::pending, JoinStatus::joined)
                .containsExactly(1L, 1L);
    }

    @Test
    void theMetersUseTheServedProbability() {
        send(Feed.IMPRESSIONS, "{'id':'a','features':{},'probability':0.2}");
        pass(60);
        assertThat(model.status().tally().total().loss()).isCloseTo(-Math.log(0.8), within(1e-12));
    }

    /** 200 impressions a second at a true rate of 2%, with clicks about 8 seconds later. */
    private void simulate(int seconds, boolean clicksArrive, SplittableRandom random, Map<Long, List<String>> due) {
        for (int left = seconds; left > 0; left--, second++) {
            var impressions = new ArrayList<String>();
            for (int i = 0; i < 200; i++) {
                String id = second + "-" + i;
                impressions.add("{'id':'" + id + "','features':{'ad':'a" + random.nextInt(20) + "'}}");
                if (random.nextDouble() < 0.02) {
                    due.computeIfAbsent(second + (long) (8 * random.nextExponential()), first -> new ArrayList<>())
                            .add("{'id':'" + id + "'}");
                }
            }
            send(Feed.IMPRESSIONS, impressions.toArray(String[]::new));
            send(
                    Feed.CLICKS,
                    (clicksArrive ? due.getOrDefault(second, List.of()) : List.<String>of()).toArray(String[]::new));
        }
    }

    private double meanPrediction() {
        return IntStream.range(0, 20)
                .mapToDouble(ad -> Rows.predict(model, "{'ad':'a" + ad + "'}"))
                .average()
                .orElseThrow();
    }

    @Test
    @Tag("slow")
    void delayedClicksKeepCalibrationAndAnOutageTeachesNothing() {
        var random = new SplittableRandom(1);
        var due = new HashMap<Long, List<String>>();
        // The first window is scored before anything has been learned.
        model = new Model(Rows.settings("{'clickWindow':'60s','priorRate':0.02}"));
        simulate(1200, true, random, due);
        assertThat(SummaryView.of(model, Regret.UNKNOWN).calibration()).isCloseTo(1, within(0.03));
        assertThat(model.status().join().withheld()).isZero();
        simulate(180, false, random, due);
        assertThat(model.status().join().missingClicks()).isCloseTo(180 * 200 * 0.02, withinPercentage(10));
        assertThat(meanPrediction()).isCloseTo(0.02, withinPercentage(10));
        simulate(60, true, random, due);
        assertThat(model.status().join().missingClicks()).isZero();
        assertThat(meanPrediction()).isCloseTo(0.02, withinPercentage(10));
        // What was held for the lost clicks is dropped at its deadline, and only then does learning go on.
        simulate(540, true, random, due);
        assertThat(model.status().join().withheld()).isBetween(180 * 200L, (180 + 2 * 60) * 200L);
        long learned = model.status().tally().exampleCount();
        simulate(60, true, random, due);
        assertThat(model.status().tally().exampleCount() - learned).isEqualTo(60 * 200);
        assertThat(meanPrediction()).isCloseTo(0.02, withinPercentage(10));
    }

    @Test
    @Tag("long")
    void talkingDataWithItsRealTimesEndsAsIfItHadComeLabelled() throws IOException {
        ToLongFunction<String> time =
                text -> LocalDateTime.parse(text, DateTimeFormatter.ofPattern("yyyy-MM-dd H:mm[:ss]"))
                        .toEpochSecond(ZoneOffset.UTC);
        List<String[]> rows = PublicData.lines("as-published/talkingdata-with-times.csv.gz").stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .sorted(Comparator.comparingLong(cells -> time.applyAsLong(cells[5])))
                .toList();
        var timeline = new TreeMap<Long, List<Runnable>>();
        var labelled = new ArrayList<String>();
        for (int i = 0; i < rows.size(); i++) {
            String id = "r" + i;
            String[] cells = rows.get(i);
            String row = Rows.json(
                    "{'id':'" + id + "','features':{'ip':%s,'app':%s,'device':%s,'os':%s,'channel':%s}",
                    (Object[]) cells);

            timeline.computeIfAbsent(time.applyAsLong(cells[5]), first -> new ArrayList<>())
                    .add(() -> {
                        send(Feed.IMPRESSIONS, row + "}");
                        Features shown = Rows.read(model.status().settings(), Format.JSONL, row + ",\"label\":0}")
                                .get(0)
                                .features();
                        // The join keeps a logit in fixed point.
                        double served = Logistic.sigmoid(Math.scalb(
                                Math.rint(Math.scalb(model.predictor().logit(shown), 19)), -19));
                        labelled.add(row + ",\"label\":" + cells[7] + ",\"probability\":" + served + "}");
                    });
            if (!cells[6].isEmpty()) {
                timeline.computeIfAbsent(time.applyAsLong(cells[6]), first -> new ArrayList<>())
                        .add(() -> click(id));
            }
        }
        model = new Model(Rows.settings("{'clickWindow':'13h'}"));
        second = timeline.firstKey();
        long halfWay = timeline.ceilingKey((timeline.firstKey() + timeline.lastKey()) / 2);
        for (var moment : timeline.entrySet()) {
            pass(moment.getKey() - second);
            moment.getValue().forEach(Runnable::run);
            model = second == halfWay ? Rows.restarted(model) : model;
        }
        // Without times, the quickest recent click stands for the lag of the feed.
        pass(Duration.ofHours(13).plusMinutes(1).toSeconds());
        var twin = new Model(Rows.settings("{}"));
        Rows.train(twin, Format.JSONL, String.join("\n", labelled));
        assertThat(model.status().join())
                .extracting(JoinStatus::joined, JoinStatus::pending, JoinStatus::withheld)
                .containsExactly(227L, 0L, 0L);
        assertThat(model.checksum()).isEqualTo(twin.checksum());
    }

    @Test
    void anImpressionIsScoredWhenItArrivesAndNotWhenItIsLearned() {
        Rows.train(model, Format.VW, "1 |ad a\n0 |ad a\n0 |ad a");
        double lossBefore = model.status().tally().total().loss();
        double onArrival = Rows.predict(model, "{'ad':'a'}");
        show("a");
        send(
                Feed.EXAMPLES,
                Collections.nCopies(50, "{'features':{'ad':'a'},'label':0}").toArray(String[]::new));
        double lossOfExamples = model.status().tally().total().loss() - lossBefore;
        assertThat(Rows.predict(model, "{'ad':'a'}")).isLessThan(onArrival / 2);
        pass(60);
        assertThat(model.status().tally().total().loss() - lossBefore - lossOfExamples)
                .isCloseTo(-Math.log(1 - onArrival), within(1e-6));
    }

    @ParameterizedTest
    @ValueSource(longs = {2, 30, 61, -61, 86_400})
    void aPodWithAWrongClockNeitherStallsNorHurriesTheJoin(long skewSeconds) {
        show("a");
        for (int elapsed = 1; elapsed <= 64; elapsed++) {
            pass(1);
            // The pod with the wrong clock leaves half-way.
            long time = 1000 * (second + (elapsed < 30 ? skewSeconds : 0));
            model.apply(new TimedEvent(time, new Event.Tick()), Delivery.DIRECT);
            if (elapsed == 57) {
                assertThat(model.status().join().pending()).isOne();
            }
        }
        assertThat(model.status().join().pending()).isZero();
        assertThat(model.latestTime()).isBetween(1000 * second, 1000 * (second + 61));
    }

    @Test
    void aRowThatWasRefusedIsNotTakenForALaterOneWithItsId() throws IOException {
        var logged = new LoggedModel(Rows.settings(SETTINGS));
        long now = 1000 * second;
        BiFunction<String, String, ExampleBatch> shown = (id, ad) -> Rows.event(
                        Feed.IMPRESSIONS, List.of(Rows.json("{'id':'%s','features':{'ad':'%s'}}", id, ad)))
                .batch();
        logged.apply(now, new Event.Rows(Feed.IMPRESSIONS, 7, shown.apply("1", "a")));
        assertThatThrownBy(() -> logged.apply(now, new Event.Rows(Feed.IMPRESSIONS, 7, shown.apply("2", "wrong"))))
                .isInstanceOf(Refusal.class);
        logged.apply(now, new Event.Rows(Feed.IMPRESSIONS, 8, shown.apply("2", "right")));
        for (int elapsed = 1; elapsed <= 60; elapsed++) {
            logged.apply(now + 1000 * elapsed, new Event.Tick());
        }
        Rows.train(
                model,
                Format.JSONL,
                Rows.json("{'features':{'ad':'a'},'label':0,'probability':0.5}\n"
                        + "{'features':{'ad':'right'},'label':0,'probability':0.5}"));
        assertThat(logged.model().checksum()).isEqualTo(model.checksum());
    }

    @Test
    void aFewUnclickedImpressionsAfterLabelledExamplesWaitOneWindow() {
        Rows.train(model, Format.VW, "1 |ad a\n0 |ad a\n".repeat(20));
        IntStream.range(0, 20).forEach(i -> show("i" + i));
        pass(60);
        assertThat(model.status().join().pending()).isZero();
    }

    @Test
    void theAlarmOnLabelsEndsAfterAnHourThoughBatchesComeMinutesApart() {
        var random = new SplittableRandom(1);
        for (int batch = 0; batch < 20; batch++, second += 300) {
            double rate = batch < 3 ? 0.04 : 0.005;
            send(
                    Feed.EXAMPLES,
                    random.doubles(3000)
                            .mapToObj(u -> "{'features':{},'label':" + (u < rate) + "}")
                            .toArray(String[]::new));
            assertThat(model.status().join().feeds().faults()).hasSize(batch >= 3 && batch < 15 ? 1 : 0);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20})
    void oneBatchThatLacksItsClicksIsHeldAndDropped(int clicks) {
        for (int batch = 0; batch < 11; batch++) {
            String prefix = "{'id':'" + batch + "-";
            send(
                    Feed.IMPRESSIONS,
                    IntStream.range(0, 1000)
                            .mapToObj(row -> prefix + row + "','features':{}}")
                            .toArray(String[]::new));
            send(
                    Feed.CLICKS,
                    IntStream.range(0, batch < 10 ? 200 : clicks)
                            .mapToObj(row -> prefix + 5 * row + "'}")
                            .toArray(String[]::new));
            pass(61);
        }
        assertThat(model.status().join().feeds().faults()).isNotEmpty();
        pass(6 * 60);

        assertThat(model.status().join().withheld()).isEqualTo(1000);
        assertThat(model.status().tally().exampleCount()).isEqualTo(10_000);
    }
}
