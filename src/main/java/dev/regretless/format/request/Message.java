package dev.regretless.format.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.EventTimes;
import dev.regretless.feature.Example;
import dev.regretless.feature.Feed;
import dev.regretless.format.jsonrows.JsonOutline;
import dev.regretless.format.row.LineReader;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.text.TextBuffer;
import dev.regretless.input.InvalidInputException;
import dev.regretless.log.Topic;
import dev.regretless.predict.SourceSettings;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A source's message, out of any wrapping that Kafka's usual JSON serializers put around it.
 *
 * @param recordTime that of its record, which stands in for one of its own
 * @param time the earliest that it gives. It is {@link Example#NO_TIME} if there is none, and 0 if that cannot be told
 *     or would be refused.
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Message(int partition, long offset, long recordTime, byte[] value, Shape shape, long time) {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    /** Confluent's serializers write a zero and a schema's id of four bytes. */
    private static final int CONFLUENT_PREFIX = 5;

    /** Which reader a message needs. */
    public enum Shape {
        TEXT,
        FLAT,
        EVENTS
    }

    /** Takes a record that has just been fetched, and the present in epoch milliseconds. */
    public static Message of(int partition, Topic.Message fetched, SourceSettings source, long now) {
        byte[] sent = fetched.value();
        boolean prefixed = sent.length > CONFLUENT_PREFIX && sent[0] == 0 && isJson(sent, CONFLUENT_PREFIX);
        byte[] value = trimmed(sent, prefixed ? CONFLUENT_PREFIX : 0);
        JsonOutline outline = outline(value, source);
        byte[] payload = outline == null ? null : outline.payload();
        if (payload != null) {
            value = trimmed(payload, 0);
            outline = outline(value, source);
        }
        boolean untimedText = value.length > 0 && source.feed() == Feed.EXAMPLES;
        return new Message(
                partition,
                fetched.offset(),
                fetched.time() > 0 ? Math.min(fetched.time(), now) : now,
                value,
                outline == null ? Shape.TEXT : outline.isFlat() ? Shape.FLAT : Shape.EVENTS,
                outline != null
                        ? earliest(outline, new EventTimes(source.timeFormat()), now)
                        : untimedText ? Example.NO_TIME : 0);
    }

    private static @Nullable JsonOutline outline(byte[] value, SourceSettings source) {
        return isJson(value, 0)
                ? new JsonOutline(
                        value, RowKind.of(source.feed()), source.columns().getOrDefault("time", "time"))
                : null;
    }

    private static long earliest(JsonOutline outline, EventTimes times, long now) {
        long earliest = Long.MAX_VALUE;
        try {
            for (String time : outline.times()) {
                earliest = Math.min(earliest, times.ofEvent("time", time, now));
            }
        } catch (InvalidInputException reportedWhenItIsRead) {
            return 0;
        }
        return earliest < Long.MAX_VALUE ? earliest : outline.isBroken() ? 0 : Example.NO_TIME;
    }

    private static boolean isJson(byte[] value, int start) {
        return start < value.length && (value[start] == '{' || value[start] == '[');
    }

    /** Returns the content from a place on, after any byte-order mark and spaces. */
    private static byte[] trimmed(byte[] value, int from) {
        int mark = BYTE_ORDER_MARK.length;
        int at = value.length >= mark && Arrays.equals(value, 0, mark, BYTE_ORDER_MARK, 0, mark) ? mark : from;
        while (at < value.length && (LineReader.isSpace(value[at]) || TextBuffer.isBreak(value[at]))) {
            at++;
        }
        return at == 0 ? value : Arrays.copyOfRange(value, at, value.length);
    }

    /** What begins the text of its fault. */
    public String place() {
        return "partition " + partition + ", offset " + offset + ": ";
    }
}
