package dev.regretless.format.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.regretless.feature.EventTimes;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Feed;
import dev.regretless.format.json.Json;
import dev.regretless.format.json.JsonEvents;
import dev.regretless.format.row.Labels;
import dev.regretless.format.row.LineReader;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.row.RowReader;
import dev.regretless.format.sparse.VwLines;
import dev.regretless.format.table.FlatJsonObjects;
import dev.regretless.format.text.TextBuffer;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import dev.regretless.predict.SourceSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Reads a source's messages. Each is a JSON event, a list of them as over HTTP, a flat JSON object, or lines of Vowpal
 * Wabbit text. A bad one spoils no other.
 */
public final class MessageRows implements RowReader {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
    private static final String EVENTS = "events";

    private final List<Message> messages;
    private final FeatureHasher hasher;
    private final RowKind kind;
    private final FlatMessages flat;
    private final VwLines text;
    private int index = -1;

    /** The rest of the present message, if it can have several events. */
    private @Nullable RowReader rest;

    /** A message, with the time of its record, which stands in for one of its own. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Message(int partition, long offset, long recordTime, byte[] value) {}

    public MessageRows(List<Message> messages, SourceSettings source, FeatureHasher hasher) {
        this.messages = messages;
        this.hasher = hasher;
        this.kind = RowKind.of(source.feed());
        this.flat = new FlatMessages(source, hasher);
        this.text = new VwLines(InputStream.nullInputStream(), hasher);
    }

    /**
     * Returns the earliest time that a message gives, with no more parsing than that takes. It is
     * {@link Example#NO_TIME} if there is none, and 0 if that cannot be told or would be refused.
     */
    public static long timeOf(byte[] value, SourceSettings source, long now) {
        int start = start(value);
        if (!isJson(value, start)) {
            return start < value.length && source.feed() == Feed.EXAMPLES ? Example.NO_TIME : 0;
        }
        String column = source.columns().getOrDefault("time", "time");
        long earliest = Long.MAX_VALUE;
        try (JsonParser json = Json.tableParser(value, start, value.length)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.PROPERTY_NAME && !json.currentName().equals(EVENTS)) {
                    String name = json.currentName();
                    boolean isTime = name.equalsIgnoreCase(column)
                            || (name.equals("time")
                                    && !FlatJsonObjects.isFlat(value, start, value.length, RowKind.of(source.feed())));
                    if (json.nextToken() != JsonToken.VALUE_NULL
                            && isTime
                            && json.currentToken().isScalarValue()) {
                        earliest = Math.min(earliest, EventTimes.parse(name, json.getString(), now));
                        if (json.streamReadContext().getNestingDepth() == 1) {
                            break;
                        }
                    }
                    json.skipChildren();
                }
            }
        } catch (JacksonException | InvalidInputException reportedWhenItIsRead) {
            return 0;
        }
        return earliest == Long.MAX_VALUE ? Example.NO_TIME : earliest;
    }

    @Override
    public boolean next(Example into) throws IOException {
        try {
            while (!(rest != null && rest.next(into))) {
                rest = null;
                if (index + 1 == messages.size()) {
                    return false;
                } else if (begin(messages.get(++index).value(), into)) {
                    break;
                }
            }
        } catch (UnreadableInputException e) {
            rest = null;
            throw new InvalidInputException(requireNonNull(e.getMessage()));
        }
        if (kind == RowKind.EXAMPLE && !into.labelled() && text.equals(rest)) {
            throw new InvalidInputException(Labels.FIELD, "is missing");
        }
        if (into.time() == Example.NO_TIME) {
            into.setTime(messages.get(index).recordTime());
        }
        return true;
    }

    /** Returns true if it has read the message's one event, and false if it has set {@link #rest}. */
    private boolean begin(byte[] value, Example into) throws UnreadableInputException {
        int start = start(value);
        if (!isJson(value, start)) {
            checkText(value, start);
            text.restart(new ByteArrayInputStream(value, start, value.length - start));
            rest = text;
            return false;
        } else if (!TextBuffer.isUtf8(value, start, value.length)) {
            throw new InvalidInputException("the message is not UTF-8 text");
        } else if (value[start] == '{'
                && !isList(value, start)
                && FlatJsonObjects.isFlat(value, start, value.length, kind)) {
            flat.read(value, start, value.length, into);
            return true;
        }
        rest = new JsonEvents(start == 0 ? value : Arrays.copyOfRange(value, start, value.length), hasher, kind);
        return false;
    }

    private void checkText(byte[] value, int start) {
        if (start == value.length) {
            throw new InvalidInputException("the message is empty");
        } else if (value[start] >= 0 && value[start] < ' ') {
            throw new InvalidInputException("the message is binary, such as Avro or Protobuf; send JSON");
        } else if (kind != RowKind.EXAMPLE) {
            throw new InvalidInputException("the message is not JSON, which impressions and clicks must be");
        } else if (IntStream.range(start, value.length).noneMatch(at -> value[at] == '|')) {
            throw new InvalidInputException("the message is neither JSON nor Vowpal Wabbit text, which has a pipe");
        }
    }

    private static boolean isList(byte[] value, int start) {
        try (JsonParser json = Json.tableParser(value, start, value.length)) {
            json.nextToken();
            return EVENTS.equals(json.nextName()) && json.nextToken() == JsonToken.START_ARRAY;
        } catch (JacksonException reportedWhenItIsRead) {
            return false;
        }
    }

    static boolean isJson(byte[] value, int start) {
        return start < value.length && (value[start] == '{' || value[start] == '[');
    }

    /** Where the content begins, after any byte-order mark and spaces. */
    private static int start(byte[] value) {
        int mark = BYTE_ORDER_MARK.length;
        int at = value.length >= mark && Arrays.equals(value, 0, mark, BYTE_ORDER_MARK, 0, mark) ? mark : 0;
        while (at < value.length && (LineReader.isSpace(value[at]) || TextBuffer.isBreak(value[at]))) {
            at++;
        }
        return at;
    }

    @Override
    public InvalidInputException locate(InvalidInputException fault) {
        Message message = messages.get(index);
        return fault.isTooLarge() ? fault : new InvalidInputException(place(message) + fault.getMessage());
    }

    /** What begins the text of a message's fault. */
    public static String place(Message message) {
        return "partition " + message.partition() + ", offset " + message.offset() + ": ";
    }

    @Override
    public boolean countsAreLinear() {
        return rest != null && rest.countsAreLinear();
    }
}
