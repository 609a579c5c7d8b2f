package dev.regretless.format.request;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.format.jsonrows.JsonEvents;
import dev.regretless.format.jsonrows.JsonRow;
import dev.regretless.format.row.Dialect;
import dev.regretless.format.row.Labels;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.row.RowReader;
import dev.regretless.format.sparse.VwLines;
import dev.regretless.format.text.TextBuffer;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import dev.regretless.predict.SourceSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a source's messages. Each is a JSON event, a list of them as over HTTP, a flat JSON object, or lines of Vowpal
 * Wabbit text. A bad one spoils no other.
 */
public final class MessageRows implements RowReader {
    private final List<Message> messages;
    private final RowKind kind;
    private final JsonRow json;
    private final VwLines text;
    private int index = -1;

    /** The rest of the present message. */
    private @Nullable RowReader rest;

    public MessageRows(List<Message> messages, ReadOptions options, FeatureHasher hasher) {
        this.messages = messages;
        this.kind = options.kind();
        this.json = new JsonRow(hasher, options, false);
        this.text = new VwLines(InputStream.nullInputStream(), hasher);
    }

    /** Impressions and clicks have usual names for their members. */
    public static ReadOptions optionsOf(SourceSettings source) {
        var columns = new HashMap<>(source.columns());
        RowKind kind = RowKind.of(source.feed());
        if (kind != RowKind.EXAMPLE) {
            Stream.of("id", "time", "probability")
                    .filter(kind.keys()::contains)
                    .forEach(key -> columns.putIfAbsent(key, key));
        }
        return new ReadOptions(kind, columns, Dialect.USUAL, ReadOptions.Context.NONE);
    }

    @Override
    public boolean next(Example into) throws IOException {
        try {
            while (!(rest != null && rest.next(into))) {
                rest = null;
                if (index + 1 == messages.size()) {
                    return false;
                }
                rest = readerOf(messages.get(++index));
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

    private RowReader readerOf(Message message) {
        byte[] value = message.value();
        if (message.shape() == Message.Shape.TEXT) {
            checkText(value);
            text.restart(new ByteArrayInputStream(value));
            return text;
        } else if (!TextBuffer.isUtf8(value, 0, value.length)) {
            throw new InvalidInputException("the message is not UTF-8 text");
        }
        return new JsonEvents(value, json, message.shape() == Message.Shape.FLAT);
    }

    private void checkText(byte[] value) {
        if (value.length == 0) {
            throw new InvalidInputException("the message is empty");
        } else if (value[0] >= 0 && value[0] < ' ') {
            throw new InvalidInputException("the message is binary, such as Avro or Protobuf; send JSON");
        } else if (kind != RowKind.EXAMPLE) {
            throw new InvalidInputException("the message is not JSON, which impressions and clicks must be");
        } else if (IntStream.range(0, value.length).noneMatch(at -> value[at] == '|')) {
            throw new InvalidInputException("the message is neither JSON nor Vowpal Wabbit text, which has a pipe");
        }
    }

    @Override
    public InvalidInputException locate(InvalidInputException fault) {
        Message message = messages.get(index);
        return fault.isTooLarge() ? fault : new InvalidInputException(message.place() + fault.getMessage());
    }

    @Override
    public boolean countsAreLinear() {
        return rest != null && rest.countsAreLinear();
    }
}
