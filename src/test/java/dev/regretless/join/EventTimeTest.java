package dev.regretless.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.format.row.Format;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.predict.ModelSettings;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.PublicData;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToLongBiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** With times, the labels do not depend on delivery: the learner ends bit for bit as if they had come with the rows. */
class EventTimeTest {
    private static final long WINDOW = 600_000;
    private static final long NOW = Instant.parse("2026-06-01T00:00:00Z").toEpochMilli();
    private static final ModelSettings SETTINGS = Rows.settings("{'learner':{'type':'ftrl'}}");

    /** A row with the time at which it happened, and the time at which the service gets it. */
    private record Report(Feed feed, Example row, long delivered) {}

    /** Each returns when a report of a backfill is delivered, in milliseconds, given how far through its feed it is. */
    enum Backfill {
        IN_STEP,
        IMPRESSIONS_FIRST,
        CLICKS_FIRST,
        CLICKS_AT_HALF_SPEED;

        long delivered(boolean click, double progress) {
            double seconds = switch (this) {
                case IN_STEP -> progress;
                case IMPRESSIONS_FIRST -> progress + (click ? 1 : 0);
                case CLICKS_FIRST -> progress + (click ? 0 : 1);
                case CLICKS_AT_HALF_SPEED -> progress * (click ? 2 : 1);
            };
            return NOW + 100 * (long) (100 * seconds);
        }
    }

    /** The rows as impressions and clicks, each delivered when {@code delivery} says. */
    private static List<Report> reports(List<Example> rows, ToLongBiFunction<Boolean, Long> delivery) {
        var random = new SplittableRandom(1);
        var reports = new ArrayList<Report>();
        for (Example row : rows) {
            var impression = new Example();
            impression.features().set(row.features());
            impression.setId(random.nextLong());
            impression.setTime(row.time());
            reports.add(new Report(Feed.IMPRESSIONS, impression, delivery.applyAsLong(false, row.time())));
            if (row.click()) {
                var click = new Example();
                click.setId(impression.id());
                click.setTime(row.time() + Math.min(WINDOW, (long) (random.nextExponential() * WINDOW / 10)));
                reports.add(new Report(Feed.CLICKS, click, delivery.applyAsLong(true, click.time())));
            }
        }
        reports.sort(Comparator.comparingLong(Report::delivered).thenComparing(Report::feed));
        return reports;
    }

    /** Sends the reports in batches, with ticks between, and returns the time of the last. */
    private static long send(LoggedModel model, List<Report> reports) throws IOException {
        long now = reports.get(0).delivered;
        for (int i = 0; i < reports.size(); ) {
            Report first = reports.get(i);
            var batch = new ExampleBatch();
            for (;
                    i < reports.size()
                            && reports.get(i).delivered == first.delivered
                            && reports.get(i).feed == first.feed;
                    i++) {
                batch.add(reports.get(i).row);
            }
            pass(model, now, first.delivered);
            now = first.delivered;
            model.apply(now, new Event.Rows(first.feed, 0, batch));
        }
        return now;
    }

    private static void pass(LoggedModel model, long from, long until) throws IOException {
        for (long now = from + 1000; now <= until; now += 1000) {
            do {
                model.apply(now, new Event.Tick());
            } while (model.join().backlog());
        }
    }

    private static void assertLearnedAsIfLabelled(LoggedModel model, List<Example> rows) {
        var twin = new Model(SETTINGS);
        rows.forEach(row -> Rows.take(twin, row));
        assertThat(model.join())
                .extracting(JoinStatus::pending, JoinStatus::withheld, JoinStatus::late)
                .containsOnly(0L);
        assertThat(model.model().checksum()).isEqualTo(twin.checksum());
    }

    private static void backfill(List<Example> rows, Backfill backfill) throws IOException {
        long start = rows.get(0).time();
        double length = rows.get(rows.size() - 1).time() + WINDOW - start;
        var model = new LoggedModel(SETTINGS);
        long end = send(model, reports(rows, (click, time) -> backfill.delivered(click, (time - start) / length)));
        pass(model, end, end + 3000);
        assertThat(model.join().pending()).as("what is left seconds later").isLessThan(rows.size() / 50);
        pass(model, end + 3000, end + WINDOW + 60_000);
        assertLearnedAsIfLabelled(model, rows);
    }

    /** Rows that end at {@code end}, two seconds apart. */
    private static List<Example> simulated(int count, long end) {
        List<Example> rows = Rows.read(SETTINGS, Format.JSONL, String.join("\n", Rows.examples(0, count)));
        IntStream.range(0, count).forEach(i -> rows.get(i).setTime(end - 2000L * (count - i)));
        return rows;
    }

    @ParameterizedTest
    @EnumSource
    void aBackfillAtFullSpeedGivesTheLabelsOfALiveRun(Backfill backfill) throws IOException {
        backfill(simulated(30_000, NOW - 86_400_000), backfill);
    }

    @ParameterizedTest
    @EnumSource(names = {"IN_STEP", "IMPRESSIONS_FIRST", "CLICKS_FIRST"})
    void twoWeeksOfKuaiRandGiveTheLabelsOfItsClickColumn(Backfill backfill) throws IOException {
        var rows = new ArrayList<Example>();
        List<String[]> lines = PublicData.lines("streams/kuairand.csv.gz").stream()
                .skip(1)
                .map(line -> line.split(",", 6))
                .toList();
        String table = lines.stream()
                .map(cells -> cells[0] + ",u" + cells[2] + ",v" + cells[3] + ",t" + cells[4])
                .collect(Collectors.joining("\n", "click,user,video,tab\n", ""));
        for (Example row : Rows.read(SETTINGS, Format.CSV, table)) {
            row.setTime(Long.parseLong(lines.get(rows.size())[1]));
            rows.add(row);
        }
        backfill(rows, backfill);
    }

    /** Live deliveries, each up to 5.9 windows late, which is just within the default {@code maxClickWait}. */
    static Stream<Named<ToLongBiFunction<Boolean, Long>>> lateDeliveries() {
        long most = 59 * WINDOW / 10;
        long onset = NOW - 20 * WINDOW;
        var random = new SplittableRandom(2);
        return Stream.of(
                Named.of("clicks, from the first on", (click, time) -> time + (click ? most : 0)),
                Named.of("impressions, from the first on", (click, time) -> time + (click ? 0 : most)),
                Named.of("clicks, suddenly", (click, time) -> time + (click && time > onset ? most : 0)),
                Named.of("clicks, in batches", (click, time) -> click ? (time / most + 1) * most : time),
                Named.of(
                        "clicks, at random",
                        (click, time) -> time + (click && time > onset ? random.nextLong(most) : 0)),
                Named.of(
                        "half of the clicks",
                        (click, time) -> time + (click && time > onset && random.nextBoolean() ? most : 0)));
    }

    @ParameterizedTest
    @MethodSource("lateDeliveries")
    void aLateDeliveryGivesTheSameLabels(ToLongBiFunction<Boolean, Long> delivery) throws IOException {
        List<Example> rows = simulated(10_000, NOW);
        var model = new LoggedModel(SETTINGS);
        long end = send(model, reports(rows, delivery));
        pass(model, end, end + 7 * WINDOW);
        assertLearnedAsIfLabelled(model, rows);
    }

    @Test
    void aClickCountsByItsTimeAndOneWithoutATimeByItsArrival() throws IOException {
        var model = new LoggedModel(SETTINGS);
        long shown = NOW - 5000;
        List<String> ids = List.of("inside", "outside", "untimed");
        model.apply(
                NOW,
                Rows.event(
                        Feed.IMPRESSIONS,
                        ids.stream()
                                .map(id -> Rows.json("{'id':'%s','features':{},'time':%d}", id, shown - WINDOW))
                                .toList()));
        model.apply(
                NOW,
                Rows.event(
                        Feed.CLICKS,
                        List.of(
                                Rows.json("{'id':'inside','time':%d}", shown),
                                Rows.json("{'id':'outside','time':%d}", shown + 1),
                                Rows.json("{'id':'untimed'}"))));
        pass(model, NOW, NOW + WINDOW);
        assertThat(model.join())
                .extracting(JoinStatus::pending, JoinStatus::joined, JoinStatus::late)
                .containsExactly(0L, 2L, 1L);
        assertThat(model.model().status().tally().clickCount()).isEqualTo(2);
    }
}
