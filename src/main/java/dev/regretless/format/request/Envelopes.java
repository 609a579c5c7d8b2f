package dev.regretless.format.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.format.json.Json;
import java.util.Arrays;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Takes a message out of the wrappings that Kafka's usual JSON serializers put around it. */
public final class Envelopes {

    /** Confluent's serializers write a zero and a schema's id of four bytes. */
    private static final int CONFLUENT_PREFIX = 5;

    private static final String SCHEMA = "schema";
    private static final String PAYLOAD = "payload";

    private Envelopes() {}

    /** Returns the content, which is the value itself if that has no wrapping. */
    public static byte[] open(byte[] value) {
        boolean prefixed =
                value.length > CONFLUENT_PREFIX && value[0] == 0 && MessageRows.isJson(value, CONFLUENT_PREFIX);
        byte[] content = prefixed ? Arrays.copyOfRange(value, CONFLUENT_PREFIX, value.length) : value;
        return content.length > 0 && content[0] == '{' ? payloadOf(content) : content;
    }

    /** Kafka Connect's JSON converter writes an object with a schema, a payload and nothing else. */
    private static byte[] payloadOf(byte[] value) {
        byte[] payload = null;
        boolean hasSchema = false;
        try (JsonParser json = Json.tableParser(value, 0, value.length)) {
            json.nextToken();
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                if (!name.equals(SCHEMA) && !name.equals(PAYLOAD)) {
                    return value;
                }
                JsonToken token = json.nextToken();
                int from = (int) json.currentTokenLocation().getByteOffset();
                json.skipChildren();
                hasSchema |= name.equals(SCHEMA);
                if (name.equals(PAYLOAD)) {
                    payload = token.isStructStart()
                            ? Arrays.copyOfRange(
                                    value, from, (int) json.currentLocation().getByteOffset())
                            : (token == JsonToken.VALUE_NULL ? "" : json.getString()).getBytes(UTF_8);
                }
            }
            return hasSchema && payload != null && json.nextToken() == null ? payload : value;
        } catch (JacksonException reportedWhenItIsRead) {
            return value;
        }
    }
}
