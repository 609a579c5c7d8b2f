package dev.regretless.service.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.engine.SourceCondition;
import dev.regretless.feature.Feed;
import dev.regretless.feature.Hashes;
import dev.regretless.log.Log;
import dev.regretless.log.file.FileLogs;
import dev.regretless.log.replica.Outbox;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.TimedEvent;
import dev.regretless.service.view.SourceView;
import dev.regretless.support.Cli;
import dev.regretless.support.Following;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Impressions and clicks from two topics. There is an impression every ten seconds, and a window holds 360. */
@Tag("slow")
class JoinedSourcesTest extends ReadingEngine {
    private static final String SETTINGS = "{'memory':'4MiB','learner':{'type':'ftrl'},'clickWindow':'%s','sources':["
            + "{'connection':'k','topic':'shown','feed':'impressions','from':'earliest'},"
            + "{'connection':'k','topic':'clicked','feed':'clicks','from':'earliest','id':'impression'}]}";
    private static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    private static final long SPACING = 10_000;
    private static final long WINDOW = 3_600_000;
    private static final int ROWS = 6000;
    private static final int SHOWN = 0;
    private static final int CLICKED = 1;

    @BeforeEach
    void createTopics() {
        topics.create("shown");
        topics.create("clicked");
    }

    private static boolean isClicked(int row) {
        return new SplittableRandom(row).nextDouble() < 0.1 + 0.05 * (row / 50 % 7);
    }

    private static String impression(int row, long time) {
        return Rows.json("{'id':'e%d','time':%d,'site':'s%d'}", row, time, row / 50 % 40);
    }

    private static List<String> impressions(int rows) {
        return IntStream.range(0, rows)
                .mapToObj(row -> impression(row, START + SPACING * row))
                .toList();
    }

    /**
     * In order of time, each up to a whole window after its impression. The last come a day later, for no impression.
     */
    private static List<String> clicks(int rows) {
        LongUnaryOperator timeOf =
                row -> START + SPACING * row + (row < rows ? Math.floorMod(Hashes.pair(row, 1), WINDOW) : 24 * WINDOW);
        return LongStream.range(0, rows + 200)
                .filter(row -> row >= rows || isClicked((int) row))
                .boxed()
                .sorted(Comparator.comparingLong(timeOf::applyAsLong))
                .map(row -> Rows.json("{'impression':'e%d','time':%d,'user':'u'}", row, timeOf.applyAsLong(row)))
                .toList();
    }

    private void assertAllLearnedWithTheirClicks(int rows) {
        until(() -> examples() + status().join().withheld() >= rows);
        assertThat(examples()).isEqualTo(rows);
        assertThat(status().tally().clickCount())
                .isEqualTo(IntStream.range(0, rows)
                        .filter(JoinedSourcesTest::isClicked)
                        .count());
    }

    private double delayedLogLoss(Path start) throws IOException {
        Path file = Files.write(
                directory.resolve("rows.csv"),
                Stream.concat(
                                Stream.of("click,time,site"),
                                IntStream.range(0, ROWS)
                                        .mapToObj(row ->
                                                isClicked(row) + "," + (START + SPACING * row) + ",s" + row / 50 % 40))
                        .toList());
        return Cli.run("replay", file, "--load", start, "--time", "time", "--delay", "1h", "--json")
                .json()
                .path("logLoss")
                .asDouble();
    }

    /** Pods are out of step by a few hundred rows, which is much on this stream, whose site changes every fifty. */
    @ParameterizedTest
    @CsvSource({"1, 0.0005", "3, 0.01"})
    void aBacklogIsScoredAsALiveRunWouldBeAndHoldsLittleMoreThanAWindow(int pods, double tolerance) throws IOException {
        topics.add("shown", impressions(ROWS), MemoryTopics::byHash);
        topics.add("clicked", clicks(ROWS), MemoryTopics::byHash);
        create(SETTINGS, "1h");
        // Both start warm, since a cold model's prior follows the clicks as they come, which a file does not tell.
        int warming = 200;
        Following.write(model, Feed.EXAMPLES, Rows.examples(0, warming));
        Path start = Files.write(directory.resolve("start.bin"), Rows.snapshot(model.model()));
        ModelStatus before = status();
        double lossBefore = before.tally().total().loss();
        IntStream.range(0, pods).forEach(pod -> startPod(partition -> partition % pods == pod));
        var mostPending = new AtomicLong();
        until(() -> mostPending.accumulateAndGet(status().join().pending(), Math::max) >= 0
                && examples() == warming + ROWS);
        assertThat(status().tally().clickCount() - before.tally().clickCount())
                .isEqualTo(IntStream.range(0, ROWS)
                        .filter(JoinedSourcesTest::isClicked)
                        .count());
        assertThat(mostPending.get()).isLessThan(1500);
        double expected = delayedLogLoss(start);
        assertThat((status().tally().total().loss() - lossBefore) / ROWS)
                .isCloseTo(expected, within(tolerance * expected));
    }

    /** A sixth of the clicks is too few for the guard to miss. */
    @ParameterizedTest
    @ValueSource(ints = {0, 100})
    void aClickPartitionThatStallsHoldsLearningUntilItsClicksCome(int delivered) throws IOException {
        List<String> stalling = clicks(ROWS).stream()
                .filter(click -> MemoryTopics.byHash(click) == 3)
                .toList();
        topics.add("shown", impressions(ROWS), MemoryTopics::byHash);
        topics.add(
                "clicked",
                clicks(ROWS).stream()
                        .filter(click -> stalling.indexOf(click) < delivered)
                        .toList(),
                MemoryTopics::byHash);
        create(SETTINGS, "1h");
        startPod(any -> true);
        until(() -> condition(CLICKED) == SourceCondition.STALLED);
        assertThat(source(CLICKED).partitions().get(3).stalled()).isTrue();
        restart();
        startPod(any -> true);
        until(() -> SourceView.allOf(model).get(SHOWN).lag() > 0);
        assertThat(condition(CLICKED)).isEqualTo(SourceCondition.STALLED);

        topics.add("clicked", stalling.subList(delivered, stalling.size()), MemoryTopics::byHash);
        assertAllLearnedWithTheirClicks(ROWS);
        assertThat(condition(CLICKED)).isEqualTo(SourceCondition.READING);
    }

    @Test
    void aBackfillThatReachesOnePartitionAMomentBeforeTheOthersLosesNoClick() throws IOException {
        Map<Boolean, List<String>> first =
                clicks(ROWS).stream().collect(Collectors.partitioningBy(click -> MemoryTopics.byHash(click) == 0));
        topics.add("shown", impressions(ROWS), MemoryTopics::byHash);
        topics.add("clicked", first.get(true), MemoryTopics::byHash);
        topics.onceClicksAreFetched(() -> topics.add("clicked", first.get(false), MemoryTopics::byHash));
        create(SETTINGS, "1h");
        startPod(any -> true);
        assertAllLearnedWithTheirClicks(ROWS);
    }

    @Test
    void anOperatorCanSayThatAPartitionIsOutOfUse() throws IOException {
        topics.add("shown", impressions(ROWS), MemoryTopics::byHash);
        topics.add("clicked", clicks(ROWS), click -> MemoryTopics.byHash(click) % 5);
        create(SETTINGS, "1h");
        startPod(any -> true);
        until(() -> condition(CLICKED) == SourceCondition.STALLED);
        model.steering().acceptFeeds();
        assertAllLearnedWithTheirClicks(ROWS);
    }

    @Test
    void aProducerThatFillsOnePartitionAtATimeIsNoStall() throws IOException {
        var random = new SplittableRandom(3);
        int[] partitions = random.ints(100, 0, MemoryTopics.PARTITIONS).toArray();
        var sent = new AtomicInteger();
        topics.add("shown", impressions(3 * ROWS), MemoryTopics::byHash);
        topics.add("clicked", clicks(3 * ROWS), click -> partitions[sent.getAndIncrement() / 60]);
        create(SETTINGS, "1h");
        startPod(any -> true);
        assertAllLearnedWithTheirClicks(3 * ROWS);
    }

    @Test
    void anImpressionPartitionThatStallsCostsNoClick() throws IOException {
        List<String> all = impressions(ROWS);
        topics.add(
                "shown", all.stream().filter(it -> MemoryTopics.byHash(it) != 2).toList(), MemoryTopics::byHash);
        topics.add("clicked", clicks(ROWS), MemoryTopics::byHash);
        create(SETTINGS, "1h");
        startPod(any -> true);
        untilRead(CLICKED, clicks(ROWS).size());
        topics.add(
                "shown", all.stream().filter(it -> MemoryTopics.byHash(it) == 2).toList(), MemoryTopics::byHash);
        topics.add(
                "clicked",
                List.of(Rows.json("{'impression':'e%d','time':%d}", ROWS - 1, START + 99 * WINDOW)),
                any -> 0);
        untilRead(SHOWN, ROWS);
        model.steering().reconfigure(Map.of("clickWindow", "1s"));
        assertAllLearnedWithTheirClicks(ROWS);
    }

    @Test
    void impressionsWhoseClicksRetentionHasTakenAreDroppedAndNotLearnedAsNonClicks() throws IOException {
        topics.add("shown", impressions(ROWS), MemoryTopics::byHash);
        topics.add("clicked", clicks(ROWS), MemoryTopics::byHash);
        topics.deleteBefore("clicked", 4, 100);
        create(SETTINGS, "1h");
        startPod(any -> true);
        until(() -> examples() + status().join().withheld() == ROWS);
        int dropped = (int) status().join().withheld();
        assertThat(dropped).isBetween(2000, 3000);
        assertThat(status().tally().clickCount())
                .isEqualTo(IntStream.range(dropped, ROWS)
                        .filter(JoinedSourcesTest::isClicked)
                        .count());
    }

    @Test
    void anOldClickThatIsDeliveredAgainAfterACutDoesNotHideIt() throws IOException {
        List<String> all = clicks(ROWS);
        topics.add("shown", impressions(ROWS), MemoryTopics::byHash);
        topics.add("clicked", all.subList(0, 800), any -> 0);
        topics.deleteBefore("clicked", 0, 800);
        topics.add("clicked", all.subList(3, 4), any -> 0);
        topics.add("clicked", all.subList(800, all.size()), any -> 0);
        create(SETTINGS, "1h");
        startPod(any -> true);

        until(() -> examples() + status().join().withheld() == ROWS);
        int dropped = (int) status().join().withheld();
        assertThat(dropped).isBetween(3000, 3600);
        assertThat(status().tally().clickCount())
                .isEqualTo(IntStream.range(dropped, ROWS)
                        .filter(JoinedSourcesTest::isClicked)
                        .count());
    }

    @Test
    void clicksBehindAnOpenTransactionAreLagAndAreWaitedFor() throws IOException {
        topics.add("shown", impressions(ROWS), MemoryTopics::byHash);
        topics.add("clicked", clicks(ROWS), MemoryTopics::byHash);
        topics.openTransaction("clicked", 2, 100);
        create(SETTINGS, "1h");
        startPod(any -> true);

        untilRead(SHOWN, ROWS);
        until(() -> source(CLICKED).partitions().get(2).offset() == 100);
        SourceView view = SourceView.allOf(model).get(CLICKED);
        assertThat(view.partitions().get(2).lag()).isGreaterThan(100);
        assertThat(view.lagSeconds()).isPositive();
        assertThat(examples()).isLessThan(ROWS / 2);

        topics.commitTransactions("clicked");
        assertAllLearnedWithTheirClicks(ROWS);
    }

    @Test
    void aTimeThatNoMessageHasIsAFaultUntilItIsMended() throws IOException {
        topics.add("shown", impressions(100), MemoryTopics::byHash);
        create(SETTINGS.replace("'feed':'impressions'", "'feed':'impressions','time':'tme'"), "1h");
        startPod(any -> true);
        untilRead(SHOWN, 100);
        assertThat(condition(SHOWN)).isEqualTo(SourceCondition.MISSING_TIME);
        restart();
        assertThat(condition(SHOWN)).isEqualTo(SourceCondition.MISSING_TIME);

        model.steering()
                .reconfigure(Rows.document(SETTINGS.replace("'memory':'4MiB','learner':{'type':'ftrl'},", ""), "1h"));
        assertThat(condition(SHOWN)).isEqualTo(SourceCondition.READING);
    }

    @Test
    void confluentsPrefixAndConnectsEnvelopeAreTakenOff() throws IOException {
        String envelope = Rows.json("{'schema':{'type':'struct','fields':[{'field':'time'}]},'payload':");
        topics.add(
                "shown",
                impressions(ROWS).stream().map(it -> envelope + it + "}").toList(),
                MemoryTopics::byHash);
        topics.add("clicked", clicks(ROWS).stream().map(it -> "\0\0\0\1{" + it).toList(), MemoryTopics::byHash);
        create(SETTINGS, "1h");
        startPod(any -> true);

        assertAllLearnedWithTheirClicks(ROWS);
        assertThat(source(SHOWN).untimed() + source(CLICKED).untimed()).isZero();
    }

    @Test
    void anImpressionFromAClockThatIsFarAheadHoldsUpNoBacklog() throws IOException {
        int rows = 30_000;
        topics.add("shown", List.of(impression(-1, START + 5000 * WINDOW)), any -> 0);
        topics.add("shown", impressions(rows), MemoryTopics::byHash);
        topics.add("clicked", clicks(rows), MemoryTopics::byHash);
        create(SETTINGS, "1h");
        startPod(any -> true);
        until(() -> examples() == rows + 1);
        assertThat(status().join().withheld()).isZero();
        assertThat(status().tally().clickCount())
                .isEqualTo(IntStream.range(0, rows)
                        .filter(JoinedSourcesTest::isClicked)
                        .count());
    }

    @Test
    void aWindowThatDoesNotFitIsLearnedInParts() throws IOException {
        topics.add("shown", impressions(1000), MemoryTopics::byHash);
        topics.add("clicked", clicks(1000), MemoryTopics::byHash);
        create(SETTINGS, "1h");
        maxPending = 250;
        restart();
        startPod(any -> true);
        assertAllLearnedWithTheirClicks(1000);
    }

    @Test
    void neitherAQuietSourceOfClicksNorAStrayClickMakesABacklogHoldManyWindows() throws IOException {
        int rows = 3 * ROWS;
        var clicks = new ArrayList<>(clicks(rows));
        clicks.add(2000, clicks.remove(10));
        topics.create("quiet");
        topics.add("shown", impressions(rows), MemoryTopics::byHash);
        topics.add("clicked", clicks, MemoryTopics::byHash);
        create(SETTINGS.replace("]}", ",{'connection':'k','topic':'quiet','feed':'clicks','from':'earliest'}]}"), "1h");
        startPod(any -> true);
        until(() -> {
            assertThat(status().join().pending()).isLessThan(4000);
            return source(SHOWN).messages() == rows;
        });
        assertThat(examples()).isGreaterThan(rows - 4000);
    }

    /** These have only their records' times, and the outage is longer than the window and the longest wait together. */
    @Test
    void liveImpressionsWaitThroughAnOutageAndThenTimePassesByItself() throws IOException {
        create(SETTINGS.replace("'sources'", "'maxClickWait':'100ms','sources'"), "1500ms");
        topics.add("shown", List.of(Rows.json("{'id':'a','site':'s'}"), Rows.json("{'id':'b','site':'s'}")), any -> 0);
        long shownAt = System.currentTimeMillis();
        startPod(any -> true);
        untilRead(SHOWN, 2);
        topics.setDown(true);
        topics.add("clicked", 1, shownAt + 100, Rows.json("{'impression':'a'}").getBytes(UTF_8));
        until(() -> status().time() > shownAt + 4000);
        assertThat(status().join().pending()).isEqualTo(2);
        topics.setDown(false);
        until(() -> examples() == 2);
        assertThat(status().tally().clickCount()).isOne();
    }

    @Test
    void aLogThatFailsInTheMiddleOfARecordLeadsToTheSameState() throws IOException {
        topics.add("shown", impressions(ROWS), MemoryTopics::byHash);
        topics.add("clicked", clicks(ROWS), MemoryTopics::byHash);
        create(SETTINGS, "1h");
        startPod(any -> true);
        untilRead(SHOWN, ROWS);
        stopEngine();
        var models =
                List.of(new LoggedModel(Rows.settings(SETTINGS, "1h")), new LoggedModel(Rows.settings(SETTINGS, "1h")));
        models.get(1).failEvery(2);
        try (Log log = new FileLogs(directory.resolve("logs"), FileLogs.SEGMENT_BYTES).open(model.stream());
                Log.Reader records = log.read(0)) {
            while (records.lag() > 0) {
                for (Log.Entry record : records.next(Duration.ZERO)) {
                    TimedEvent timed = TimedEvent.decode(Outbox.event(record));
                    for (LoggedModel each : models) {
                        each.apply(timed.time(), timed.event());
                    }
                }
            }
        }
        assertThat(models.get(1).model().status().tally().exampleCount()).isGreaterThan(5000);
        assertThat(models.get(1).model().stateChecksum())
                .isEqualTo(models.get(0).model().stateChecksum());
        startEngine();
    }
}
