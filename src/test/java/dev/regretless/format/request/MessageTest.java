package dev.regretless.format.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.EventTimes;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Feed;
import dev.regretless.feature.Field;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.InputLimits;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.log.Topic;
import dev.regretless.predict.SourceSettings;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageTest {
    private static final long NOW = 1_800_000_000_000L;
    private static final SourceSettings SOURCE =
            new SourceSettings("k", "t", Feed.IMPRESSIONS, 0, new TreeMap<>(Map.of("time", "At")), null, List.of());

    /** A time of −1 means that it has none, and 0 that it cannot be told. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            {'id':'a','features':{'time':1},'time':1700000002};             EVENTS; 1700000002000
            {'id':'a','features':{'time':1}};                               EVENTS; -1
            {'events':[{'time':1700000002},{'time':1700000001},{}]};        EVENTS; 1700000001000
            [{'features':{'time':1},'time':1700000003}];                    EVENTS; 1700000003000
            {'id':'a','time':1700000001,'at':1700000002,'ad':'x'};          FLAT;   1700000002000
            {'id':'a','time':1700000001,'ad':'x'};                          FLAT;   -1
            {'schema':{},'payload':{'id':'a','ad':'x','at':1700000004}};    FLAT;   1700000004000
            {'schema':{},'payload':{'at':1700000004},'more':1};             FLAT;   -1
            {'id':'a','ad':'x','at':'soon'};                                FLAT;   0
            {'id':;                                                         EVENTS; 0
            1 |f a;                                                         TEXT;   0
            """)
    void oneLookTellsTheShapeAndTheEarliestTime(String text, Message.Shape shape, long time) {
        var fetched = new Topic.Message(0, NOW, text.replace('\'', '"').getBytes(UTF_8));

        assertThat(Message.of(0, fetched, SOURCE, NOW))
                .extracting(Message::shape, Message::time)
                .containsExactly(shape, time);
    }

    @Test
    void aNestedMessageHasItsIdAndItsTimeWhereTheSourceSays() throws IOException {
        var source = new SourceSettings(
                "k",
                "t",
                Feed.IMPRESSIONS,
                0,
                new TreeMap<>(Map.of("id", "meta.id", "time", "meta.at")),
                "day-first",
                List.of());
        byte[] text = Rows.json("{'meta':{'id':7,'at':'03/04/2026'},'site':{'domain':'a'}}")
                .getBytes(UTF_8);
        Message message = Message.of(0, new Topic.Message(0, 1, text), source, System.currentTimeMillis());
        ReadOptions options = MessageRows.optionsOf(source);
        var hasher = new FeatureHasher(
                Rows.settings("{}").features().ignoring(options.dottedColumns()), InputLimits.DEFAULT);
        hasher.readTimesAs(new EventTimes(source.timeFormat()));
        var row = new Example();

        assertThat(new MessageRows(List.of(message), options, hasher).next(row)).isTrue();
        assertThat(row.id()).isEqualTo(Hashes.of("7"));
        assertThat(List.of(row.time(), message.time()))
                .containsOnly(Instant.parse("2026-04-03T00:00:00Z").toEpochMilli());
        assertThat(row.features().size()).isOne();
        assertThat(row.features().tag(0)).isEqualTo(Field.tagOf("site.domain"));
    }
}
