package dev.regretless.service.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.engine.SourceCondition;
import dev.regretless.format.row.Format;
import dev.regretless.model.EventRange;
import dev.regretless.model.Model;
import dev.regretless.service.view.SourceView;
import dev.regretless.source.SourceStatus;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExampleSourceTest extends ReadingEngine {
    private static final String SETTINGS = "{'memory':'4MiB','learner':{'type':'ftrl'},'sources':[%s]}";
    private static final String EARLIEST = "{'connection':'k','topic':'t','from':'earliest'%s}";

    @BeforeEach
    void createTopic() {
        topics.create("t");
    }

    private void read(String options) throws IOException {
        create(SETTINGS, EARLIEST.formatted(options));
        startPod(any -> true);
    }

    private static List<String> withoutIds(int from, int to) {
        return Rows.examples(from, to).stream()
                .map(row -> row.replaceFirst("\"id\":\"\\w+\",", ""))
                .toList();
    }

    @Test
    void everyFormatGivesTheModelThatTheSameRowsGiveOverHttp() throws IOException {
        List<String> messages = List.of(
                Rows.json("{'features':{'site':'a','n':3},'label':1}"),
                Rows.json("\uFEFF {\r\n  'label': 0,\r\n  'features': {'site': 'é'}\r\n}\r\n"),
                Rows.json("{'events':[{'features':{'site':'c'},'label':1},{'features':{'site':'d'},'label':0}]}"),
                Rows.json("[{'features':{'site':'e'},'label':1}]"),
                Rows.json("{'Clicked':'yes','ts':'2026-01-31T12:00:00Z','site':'f','tags':['x','y'],'trace':'q'}"),
                Rows.json("{'site':'g','n':null,'Clicked':false}"),
                "1 |site h\r\n-1 |site i i\n");
        topics.add("t", messages, any -> 0);
        read(",'label':'clicked','time':'ts','ignore':['trace']");
        untilRead(0, messages.size());

        var twin = new Model(Rows.settings(SETTINGS, ""));
        Rows.train(twin, Format.JSONL, Rows.json("""
                {'features':{'site':'a','n':3},'label':1}
                {'features':{'site':'é'},'label':0}
                {'features':{'site':'c'},'label':1}
                {'features':{'site':'d'},'label':0}
                {'features':{'site':'e'},'label':1}
                {'features':{'site':'f','tags':['x','y']},'label':1}
                {'features':{'site':'g'},'label':0}"""));
        Rows.train(twin, Format.VW, messages.get(6));
        assertThat(source(0).faults()).isEmpty();
        assertThat(model.checksums().checksum()).isEqualTo(twin.checksum());
        assertThat(source(0).untimed()).isEqualTo(6);
    }

    @Test
    void partitionsAreMergedByTime() throws IOException {
        List<String> rows = IntStream.range(0, 5000)
                .mapToObj(
                        i -> withoutIds(i, i + 1).get(0).replaceFirst("\\{", "{\"time\":" + (1_700_000_000 + i) + ","))
                .toList();
        topics.add("t", rows, MemoryTopics::byHash);
        read("");
        untilRead(0, rows.size());
        var twin = new Model(Rows.settings(SETTINGS, ""));
        Rows.train(twin, Format.JSONL, String.join("\n", rows));
        assertThat(model.checksums().checksum()).isEqualTo(twin.checksum());
    }

    @Test
    void aBadMessageIsSkippedCountedAndNamedByItsPlace() throws IOException {
        topics.add("t", withoutIds(0, 100), any -> 2);
        topics.add(
                "t",
                List.of(
                        "",
                        "{\"features\":",
                        "1,a,b",
                        "|f a",
                        "\0\0avro",
                        Rows.json("{'features':{},'label':'maybe'}")),
                any -> 2);
        topics.add("t", 2, 1, new byte[] {'{', '"', 'a', '"', ':', '"', (byte) 0xe9, '"', '}'});
        topics.add("t", List.of("1 |f a\n".repeat(1501)), any -> 2);
        topics.add("t", withoutIds(100, 200), any -> 2);
        read("");
        untilRead(0, 208);
        assertThat(examples()).isEqualTo(200);
        assertThat(source(0).skipped()).isEqualTo(8);
        List<String> reasons = List.of(
                "empty",
                "bad JSON",
                "neither JSON nor",
                "'label': is missing",
                "binary",
                "'maybe' is not a label",
                "not UTF-8",
                "more events than the limit");
        for (int i = 0; i < reasons.size(); i++) {
            assertThat(source(0).faults().get(i))
                    .startsWith("partition 2, offset " + (100 + i) + ": ")
                    .contains(reasons.get(i));
        }
        assertThat(condition(0)).isEqualTo(SourceCondition.READING);
    }

    @Test
    void oneBadEventInEachListStopsNothing() throws IOException {
        topics.add("t", Collections.nCopies(100, "1 |f a\n".repeat(9) + "maybe |f a"), any -> 0);
        read("");
        untilRead(0, 100);
        assertThat(List.of(examples(), source(0).skipped())).containsExactly(900L, 100L);
    }

    @Test
    void anotherFromCountsOnlyOnceTheSourceHasBeenRemoved() throws IOException {
        topics.add("t", withoutIds(0, 10), any -> 0);
        create(SETTINGS, "{'connection':'k','topic':'t'}");
        startPod(any -> true);
        until(() -> condition(0) == SourceCondition.READING);
        model.steering().reconfigure(Rows.document("{'sources':[%s]}", EARLIEST.formatted("")));
        assertThat(source(0).partitions().get(0).offset()).isEqualTo(10);
        model.steering().reconfigure(Rows.document("{'sources':[]}"));
        model.steering().reconfigure(Rows.document("{'sources':[%s]}", EARLIEST.formatted("")));
        until(() -> examples() == 10);
    }

    @Test
    void aMisspeltOptionStopsTheSourceAndMendingItLosesNothing() throws IOException {
        topics.add(
                "t",
                IntStream.range(0, 500)
                        .mapToObj(i -> Rows.json("{'won':%d,'n':%d}", i % 2, i))
                        .toList(),
                MemoryTopics::byHash);
        read(",'label':'wno'");
        until(() -> condition(0) == SourceCondition.STOPPED);
        assertThat(source(0).messages()).isZero();
        assertThat(source(0).faults()).isNotEmpty().allMatch(fault -> fault.contains("'wno'"));

        model.steering().reconfigure(Rows.document("{'sources':[{'connection':'k','topic':'t','label':'won'}]}"));
        untilRead(0, 500);
        assertThat(examples()).isEqualTo(500);
    }

    @Test
    void aRunOfBadMessagesStopsItUntilAnOperatorHasThemSkipped() throws IOException {
        topics.add("t", withoutIds(0, 300), any -> 0);
        topics.add("t", Collections.nCopies(1000, "garbage"), any -> 0);
        topics.add("t", withoutIds(300, 1000), any -> 0);
        read("");
        until(() -> condition(0) == SourceCondition.STOPPED);
        assertThat(examples()).isEqualTo(300);
        assertThat(source(0).skipped()).isLessThan(150);

        model.steering().acceptFeeds();
        untilRead(0, 2000);
        assertThat(examples()).isEqualTo(1000);
        topics.add("t", withoutIds(1000, 1300), any -> 0);
        untilRead(0, 2300);
        topics.add("t", Collections.nCopies(1000, "garbage"), any -> 0);
        until(() -> condition(0) == SourceCondition.STOPPED);
    }

    @Test
    void podsThatAllClaimEveryPartitionApplyEachMessageOnceAndSoDoesARestart() throws IOException {
        topics.add("t", withoutIds(0, 6000), MemoryTopics::byHash);
        create(SETTINGS, EARLIEST.formatted(""));
        IntStream.range(0, 3).forEach(pod -> startPod(any -> true));
        untilRead(0, 3000);
        restart();
        topics.add("t", withoutIds(6000, 9000), MemoryTopics::byHash);
        IntStream.range(0, 3).forEach(pod -> startPod(any -> true));
        until(() -> examples() >= 9000 && SourceView.allOf(model).get(0).lag() == 0);
        stopPods();
        assertThat(examples()).isEqualTo(9000);
        assertThat(status().tally().clickCount()).isEqualTo(Rows.clicks(0, 9000).size());
    }

    @Test
    void undoAndRollbackDoNotRewindAndNeitherDoesRemovingASourceForAWhile() throws IOException {
        topics.add("t", withoutIds(0, 100), any -> 0);
        read("");
        untilRead(0, 100);
        String snapshot = model.snapshots().keep().name();
        topics.add("t", withoutIds(100, 300), any -> 0);
        untilRead(0, 300);
        assertThat(model.restorer().undo(new EventRange(false, 250, 300), false).events())
                .isEqualTo(50);
        topics.add("t", withoutIds(300, 310), any -> 0);
        untilRead(0, 310);
        assertThat(examples()).isEqualTo(260);

        model.restorer().rollback(snapshot);
        model.steering().reconfigure(Rows.document("{'sources':[]}"));
        topics.add("t", withoutIds(310, 320), any -> 0);
        model.steering().reconfigure(Rows.document("{'sources':[%s]}", EARLIEST.formatted("")));
        untilRead(0, 320);
        assertThat(examples()).isEqualTo(110);
    }

    @ParameterizedTest
    @CsvSource({"latest, 1", "earliest, 3", "2026-01-02T00:00:00Z, 2"})
    void readingBeginsWhereFromSays(String from, int expected) throws IOException {
        for (String day : List.of("01", "03")) {
            topics.add("t", 1, Instant.parse("2026-01-" + day + "T00:00:00Z").toEpochMilli(), "1 |f a".getBytes(UTF_8));
        }
        create(SETTINGS, "{'connection':'k','topic':'t','from':'" + from + "'}");
        startPod(any -> true);
        until(() -> condition(0) == SourceCondition.READING);
        topics.add("t", List.of("0 |f a"), any -> 1);
        until(() -> source(0).partitions().get(1).offset() == 3);
        assertThat(examples()).isEqualTo(expected);
    }

    @Test
    void aMissingTopicAndAnOutageShowAndHoldUpNoOtherSource() throws IOException {
        create(
                SETTINGS,
                "{'connection':'k','topic':'later'},{'connection':'gone','topic':'t'}," + EARLIEST.formatted(""));
        topics.add("t", withoutIds(0, 10), MemoryTopics::byHash);
        startPod(any -> true);
        until(() -> examples() == 10
                && condition(0) == SourceCondition.MISSING_TOPIC
                && condition(1) == SourceCondition.UNKNOWN_CONNECTION);

        topics.setDown(true);
        until(() -> condition(2) == SourceCondition.UNREACHABLE);
        topics.create("later");
        topics.add("later", withoutIds(10, 30), MemoryTopics::byHash);
        topics.add("t", withoutIds(30, 35), MemoryTopics::byHash);
        topics.setDown(false);
        until(() -> examples() == 35 && condition(0) == SourceCondition.READING);
    }

    @Test
    void messagesThatRetentionHasTakenAndAReplacedTopicAreGaps() throws IOException {
        topics.add("t", withoutIds(0, 10), any -> 0);
        read("");
        untilRead(0, 10);
        stopPods();
        topics.add("t", withoutIds(10, 50), any -> 0);
        topics.deleteBefore("t", 0, 35);
        startPod(any -> true);
        untilRead(0, 25);
        assertThat(source(0))
                .extracting(SourceStatus::gaps, SourceStatus::missed)
                .containsExactly(1L, 25L);

        stopPods();
        topics.create("t");
        topics.add("t", withoutIds(100, 200), any -> 0);
        startPod(any -> true);
        untilRead(0, 125);
        assertThat(source(0).gaps()).isEqualTo(2);
        assertThat(examples()).isEqualTo(125);
    }
}
