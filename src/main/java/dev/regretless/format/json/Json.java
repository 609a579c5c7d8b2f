package dev.regretless.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.io.OutputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.json.JsonMapper;

/** JSON parsing with the product's limits and error messages. */
public final class Json {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_TOKEN_CHARS = 1 << 20;

    static final JsonFactory FACTORY = new FeatureParser.Factory(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(MAX_TOKEN_CHARS)
                    .maxNumberLength(MAX_TOKEN_CHARS)
                    .build())
            // Python writes a missing number as a bare NaN.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER));

    private Json() {}

    /** Built on first use: reading examples needs no mapper, and one takes long to load. */
    private static final class Mapper {
        static final JsonMapper INSTANCE = JsonMapper.builder(JsonFactory.builder()
                        .streamReadConstraints(StreamReadConstraints.builder()
                                .maxNestingDepth(MAX_DEPTH)
                                .build())
                        .build())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .build();
    }

    /** A small document, such as settings. No text at all is an empty object. */
    public static Map<?, ?> object(byte[] json) {
        try {
            if (new String(json, UTF_8).isBlank()) {
                return Map.of();
            }
            if (Mapper.INSTANCE.readValue(json, Object.class) instanceof Map<?, ?> object) {
                return object;
            }
            throw new InvalidInputException("the JSON must be an object");
        } catch (JacksonException e) {
            throw invalid(e);
        }
    }

    /** Records, maps and lists as JSON text. */
    public static String write(Object value) {
        return Mapper.INSTANCE.writeValueAsString(value);
    }

    /** A streaming writer, for answers whose speed matters. */
    public static JsonGenerator generator(OutputStream out) {
        return FACTORY.createGenerator(ObjectWriteContext.empty(), out);
    }

    /** Parses UTF-8. */
    public static JsonParser parser(byte[] json, int from, int to) {
        return FACTORY.createParser(ObjectReadContext.empty(), json, from, to - from);
    }

    public static InvalidInputException invalid(JacksonException e) {
        String cause = String.valueOf(e.getOriginalMessage())
                .replaceAll("(?s)\\s*\\((start marker|for \\w+ starting) at.*|, from `.*`|: enable `.*", "");
        String where = e.getLocation() == null || e.getLocation().getColumnNr() < 1
                ? ""
                : (e.getLocation().getLineNr() > 1
                                ? " at line " + e.getLocation().getLineNr() + ", column "
                                : " at column ")
                        + e.getLocation().getColumnNr();
        return new InvalidInputException("bad JSON" + where + ": " + UserText.printable(cause));
    }

    /** Refuses anything after the document. */
    public static void requireEnd(JsonParser json) {
        if (json.nextToken() != null) {
            throw new InvalidInputException(
                    "there is more after the JSON document; one example a line is application/x-ndjson");
        }
    }

    public static void require(JsonParser json, JsonToken token, @Nullable String field, String reason) {
        if (json.currentToken() != token) {
            throw new InvalidInputException(field, reason);
        }
    }
}
