package dev.regretless.format.request;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import dev.regretless.feature.ValueListener;
import dev.regretless.format.json.Json;
import dev.regretless.format.json.JsonValues;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * An Open Inference Protocol request, turned from a tensor for each field into rows.
 *
 * @param rows their features are not sorted yet
 * @param binaryAnswer whether it asks for its output as binary data
 */
public record Tensors(@Nullable String id, List<Features> rows, boolean binaryAnswer) {
    record Value(String text, boolean isNumber) {}

    /** Reads a request whose first {@code jsonBytes} are JSON, and whose rest is the binary data of its inputs. */
    public static Tensors read(byte[] body, int jsonBytes, FeatureHasher hasher, RequestLimits limits) {
        ByteBuffer binary = ByteBuffer.wrap(body, jsonBytes, body.length - jsonBytes);
        try (JsonParser json = Json.parser(body, 0, jsonBytes)) {
            json.nextToken();
            Json.require(json, JsonToken.START_OBJECT, null, "the body must be a JSON object with 'inputs'");
            String id = null;
            String allBinary = null;
            String outputBinary = null;
            var rows = new ArrayList<Features>();
            for (String key = json.nextName(); key != null; key = json.nextName()) {
                JsonToken token = json.nextToken();
                if (key.equals("id") && token != JsonToken.VALUE_NULL) {
                    id = JsonValues.scalar(json, key);
                } else if (key.equals("inputs")) {
                    Json.require(json, JsonToken.START_ARRAY, key, "must be a list");
                    for (long inputs = 1; json.nextToken() != JsonToken.END_ARRAY; inputs++) {
                        readInput(json, binary, hasher, limits, rows);
                        limits.checkFeatures(inputs * rows.size());
                    }
                } else if (key.equals("parameters")) {
                    allBinary = find(json, "binary_data_output");
                } else if (key.equals("outputs")) {
                    outputBinary = find(json, "binary_data");
                } else {
                    json.skipChildren();
                }
            }
            Json.requireEnd(json);
            if (binary.hasRemaining()) {
                throw new InvalidInputException(
                        "the body has " + binary.remaining() + " bytes that no binary_data_size accounts for");
            }
            if (rows.isEmpty()) {
                throw new InvalidInputException("inputs", "is missing or empty");
            }
            return new Tensors(id, rows, "true".equals(outputBinary == null ? allBinary : outputBinary));
        } catch (JacksonException e) {
            throw Json.invalid(e);
        }
    }

    /** Passes over the value at which the parser stands, and returns a member of that name from anywhere within it. */
    private static @Nullable String find(JsonParser json, String name) {
        String found = null;
        for (int depth = json.currentToken().isStructStart() ? 1 : 0; depth > 0; ) {
            JsonToken token = json.nextToken();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (token.isScalarValue() && token != JsonToken.VALUE_NULL && name.equals(json.currentName())) {
                found = json.getString();
            }
        }
        return found;
    }

    private static ByteBuffer take(ByteBuffer binary, String name, String size) {
        if (!size.matches("\\d{1,9}") || Integer.parseInt(size) > binary.remaining()) {
            throw new InvalidInputException(
                    name,
                    "its binary_data_size is " + UserText.quote(size) + ", and " + binary.remaining()
                            + " bytes are left after the Inference-Header-Content-Length");
        }
        ByteBuffer own = binary.slice(binary.position(), Integer.parseInt(size));
        binary.position(binary.position() + own.remaining());
        return own;
    }

    private static void readInput(
            JsonParser json, ByteBuffer binary, FeatureHasher hasher, RequestLimits limits, List<Features> rows) {
        Json.require(json, JsonToken.START_OBJECT, "inputs", "each must be an object with 'name', 'shape' and 'data'");
        String name = null;
        String datatype = "";
        String binarySize = null;
        List<Value> shape = List.of();
        List<Value> data = List.of();
        for (String key = json.nextName(); key != null; key = json.nextName()) {
            json.nextToken();
            switch (key) {
                case "name" -> name = JsonValues.scalar(json, key);
                case "shape" -> shape = readFlat(json, key, limits);
                case "data" -> data = readFlat(json, key, limits);
                case "datatype" -> {
                    datatype = json.getValueAsString("");
                    json.skipChildren();
                }
                case "parameters" -> binarySize = find(json, "binary_data_size");
                default -> json.skipChildren();
            }
        }
        if (name == null) {
            throw new InvalidInputException("name", "is missing");
        }
        if (datatype.equals("FP32")) {
            data = data.stream().map(BinaryTensor::asFloat).toList();
        }
        if (binarySize != null && data.isEmpty()) {
            data = BinaryTensor.read(name, datatype, take(binary, name, binarySize), limits);
        }
        addInput(name, shape, data, hasher, rows);
    }

    private static void addInput(
            String name, List<Value> shape, List<Value> data, FeatureHasher hasher, List<Features> rows) {
        List<String> sizes = shape.stream().map(Value::text).toList();
        String count = Integer.toString(data.size());
        Field field = hasher.field(name);
        boolean hasLists = field.kind() == FieldKind.LIST || field.kind() == FieldKind.VECTOR;
        int width = hasLists && sizes.size() == 2 && sizes.get(1).matches("[1-9]\\d{0,5}")
                ? Integer.parseInt(sizes.get(1))
                : 1;
        String height = Integer.toString(data.size() / width);
        if (data.isEmpty()
                || data.size() % width != 0
                || !(sizes.equals(List.of(count)) || sizes.equals(List.of(height, Integer.toString(width))))) {
            throw new InvalidInputException(
                    name,
                    "its shape must be [N] or [N, 1], for N values, and it has " + count
                            + ". Only a list or a vector may be wider");
        }
        if (!rows.isEmpty() && rows.size() != data.size() / width) {
            throw new InvalidInputException(
                    name, "it has " + height + " values, and the input before has " + rows.size());
        }
        for (int at = 0; at < data.size(); at++) {
            int row = at / width;
            if (row == rows.size()) {
                rows.add(new Features());
            }

            try {
                hasher.addValue(
                        rows.get(row),
                        field,
                        width == 1 ? ValueListener.ALONE : at % width,
                        data.get(at).text,
                        data.get(at).isNumber ? Decimal.Syntax.LENIENT : Decimal.Syntax.STRICT);
            } catch (InvalidInputException e) {
                throw e.at("row", row + 1L);
            }
        }
    }

    /** The values of a list, however it is nested. */
    private static List<Value> readFlat(JsonParser json, String key, RequestLimits limits) {
        Json.require(json, JsonToken.START_ARRAY, key, "must be a list");
        var values = new ArrayList<Value>();
        for (int depth = 1; depth > 0; ) {
            JsonToken token = json.nextToken();
            if (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
                depth += token == JsonToken.START_ARRAY ? 1 : -1;
            } else {
                limits.checkCandidates(values.size() + 1L);
                values.add(new Value(
                        token == JsonToken.VALUE_NULL ? "" : JsonValues.scalar(json, key), token.isNumeric()));
            }
        }
        return values;
    }
}
