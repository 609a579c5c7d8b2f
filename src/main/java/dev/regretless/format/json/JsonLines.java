package dev.regretless.format.json;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.LineReader;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.input.InvalidInputException;
import java.io.InputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/** JSON Lines. Each line has a parser of its own, so a broken one spoils no other. */
public final class JsonLines extends LineReader {
    private final JsonExamples examples;

    public JsonLines(InputStream text, FeatureHasher hasher, ReadOptions options) {
        super(text);
        this.examples = new JsonExamples(hasher, options.kind());
    }

    @Override
    protected boolean parse(Example into) {
        try (JsonParser json = Json.parser(text, start, end)) {
            json.nextToken();
            examples.read(json, into);
            if (json.nextToken() != null) {
                throw new InvalidInputException("there is more than one JSON value on the line");
            }
            return true;
        } catch (JacksonException e) {
            throw Json.invalid(e);
        }
    }

    @Override
    public Format sourceFormat() {
        return Format.JSONL;
    }
}
