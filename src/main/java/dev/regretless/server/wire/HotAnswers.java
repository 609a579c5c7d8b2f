package dev.regretless.server.wire;

import dev.regretless.format.Json;
import dev.regretless.model.Receipt;
import dev.regretless.service.Prediction;
import dev.regretless.service.WriteResult;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.io.SerializedString;

/**
 * The answers of the four hot routes. For speed they are written with a streaming generator, not mapped from records.
 */
public final class HotAnswers {
    private static final int BYTES_PER_PREDICTION = 80;
    private static final int BYTES_PER_WRITE = 96;
    private static final SerializedString ID = new SerializedString("id");
    private static final SerializedString PROBABILITY = new SerializedString("probability");
    private static final SerializedString VALUE = new SerializedString("value");

    private HotAnswers() {}

    public static ByteArrayOutputStream of(Prediction prediction) {
        if (prediction instanceof Prediction.Single single) {
            return object(
                    BYTES_PER_PREDICTION,
                    json -> json.writeNumberProperty("probability", single.probability())
                            .writeNumberProperty("version", single.version())
                            .writeBooleanProperty("warm", single.warm()));
        }
        return prediction instanceof Prediction.Candidates candidates
                ? list(candidates.ids(), candidates.probabilities(), candidates.values(), prediction)
                : list(null, ((Prediction.Batch) prediction).probabilities(), new double[0], prediction);
    }

    public static ByteArrayOutputStream of(WriteResult result) {
        Receipt receipt = result.receipt();
        return object(BYTES_PER_WRITE, json -> {
            json.writeNumberProperty("accepted", receipt.accepted())
                    .writeNumberProperty("duplicates", receipt.duplicates())
                    .writeNumberProperty("version", receipt.version());
            if (result.warning() != null) {
                json.writeStringProperty("warning", result.warning());
            }
            writeWarnings(json, result.warnings());
            if (result.unlabelled() > 0) {
                json.writeNumberProperty("unlabelled", result.unlabelled());
            }
            if (result.skipped() > 0) {
                json.writeNumberProperty("skipped", result.skipped()).writeArrayPropertyStart("errors");
                result.faults().forEach(fault -> json.writeString(fault.getMessage()));
                json.writeEndArray();
            }
        });
    }

    private static ByteArrayOutputStream list(
            @Nullable List<Object> ids, double[] probabilities, double[] values, Prediction prediction) {
        return object(BYTES_PER_PREDICTION * (probabilities.length + 1), json -> {
            json.writeArrayPropertyStart("predictions");
            for (int i = 0; i < probabilities.length; i++) {
                json.writeStartObject();
                if (ids != null) {
                    writeId(json, ids.get(i));
                }
                json.writeName(PROBABILITY).writeNumber(probabilities[i]);
                if (values.length > 0) {
                    json.writeName(VALUE).writeNumber(values[i]);
                }
                json.writeEndObject();
            }
            json.writeEndArray()
                    .writeNumberProperty("version", prediction.version())
                    .writeBooleanProperty("warm", prediction.warm());
            writeWarnings(json, prediction instanceof Prediction.Batch batch ? batch.warnings() : List.of());
        });
    }

    private static void writeWarnings(JsonGenerator json, List<String> warnings) {
        if (!warnings.isEmpty()) {
            json.writeArrayPropertyStart("warnings");
            warnings.forEach(json::writeString);
            json.writeEndArray();
        }
    }

    private static void writeId(JsonGenerator json, Object id) {
        json.writeName(ID);
        if (id instanceof BigInteger number) {
            json.writeNumber(number);
        } else {
            json.writeString(id.toString());
        }
    }

    private static ByteArrayOutputStream object(int expectedBytes, Consumer<JsonGenerator> members) {
        var bytes = new ByteArrayOutputStream(expectedBytes);
        try (JsonGenerator json = Json.generator(bytes)) {
            json.writeStartObject();
            members.accept(json);
            json.writeEndObject();
        }
        return bytes;
    }
}
