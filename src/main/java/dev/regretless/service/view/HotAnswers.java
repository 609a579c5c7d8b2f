package dev.regretless.service.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.format.json.Json;
import dev.regretless.model.Receipt;
import dev.regretless.predict.Outcomes;
import dev.regretless.service.Prediction;
import dev.regretless.service.WriteResult;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.io.NumberOutput;

/**
 * The answers of the four hot routes. For speed they are written out, and not mapped from records.
 */
public final class HotAnswers {
    private static final int BYTES_PER_PREDICTION = 80;
    private static final int BYTES_PER_WRITE = 96;

    private HotAnswers() {}

    public static byte[] of(Prediction prediction) {
        if (prediction instanceof Prediction.Single single) {
            var text = new StringBuilder(BYTES_PER_PREDICTION).append('{');
            return end(
                    appendOutcomes(appendNumber(text, "\"probability\":", single.probability()), single.outcomes()),
                    single);
        }
        return prediction instanceof Prediction.Candidates candidates
                ? list(candidates, candidates.probabilities(), prediction)
                : list(null, ((Prediction.Batch) prediction).probabilities(), prediction);
    }

    public static byte[] of(WriteResult result) {
        Receipt receipt = result.receipt();
        return object(BYTES_PER_WRITE, json -> {
            json.writeNumberProperty("accepted", receipt.accepted())
                    .writeNumberProperty("duplicates", receipt.duplicates())
                    .writeNumberProperty("version", receipt.version());
            if (result.frozen()) {
                json.writeBooleanProperty("frozen", true);
            }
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

    private static byte[] list(
            Prediction.@Nullable Candidates candidates, double[] probabilities, Prediction prediction) {
        // A generator's bookkeeping for each candidate would cost as much as scoring it.
        var text = new StringBuilder(BYTES_PER_PREDICTION * (probabilities.length + 1)).append("{\"predictions\":[");
        for (int i = 0; i < probabilities.length; i++) {
            text.append(i == 0 ? "{" : ",{");
            if (candidates != null) {
                appendId(text.append("\"id\":"), candidates.ids().get(i)).append(',');
            }
            appendNumber(text, "\"probability\":", probabilities[i]);
            if (candidates != null && candidates.values().length > 0) {
                appendNumber(text, ",\"value\":", candidates.values()[i]);
            }
            if (i == 0 && candidates != null && !Double.isNaN(candidates.propensity())) {
                appendNumber(text, ",\"propensity\":", candidates.propensity());
            }
            appendOutcomes(
                            text,
                            candidates == null
                                    ? List.of()
                                    : candidates.outcomes().get(i))
                    .append('}');
        }
        return end(text.append(']'), prediction);
    }

    /** A model's name needs no escapes. */
    private static StringBuilder appendOutcomes(StringBuilder text, List<Outcomes.Forecast> outcomes) {
        for (int at = 0; at < outcomes.size(); at++) {
            Outcomes.Forecast forecast = outcomes.get(at);
            text.append(at == 0 ? ",\"outcomes\":{\"" : ",\"").append(forecast.model());
            appendNumber(text, "\":{\"probability\":", forecast.probability());
            appendNumber(text, ",\"meanValue\":", forecast.meanValue());
            text.append(",\"warm\":").append(forecast.warm()).append(at == outcomes.size() - 1 ? "}}" : "}");
        }
        return text;
    }

    private static StringBuilder appendNumber(StringBuilder text, String before, double number) {
        return text.append(before).append(Double.isNaN(number) ? "null" : NumberOutput.toString(number, true));
    }

    private static byte[] end(StringBuilder text, Prediction prediction) {
        text.append(",\"version\":")
                .append(prediction.version())
                .append(",\"warm\":")
                .append(prediction.warm());
        if (prediction.arm() != null) {
            text.append(",\"arm\":\"").append(prediction.arm()).append('"');
        }
        if (prediction instanceof Prediction.Batch batch && !batch.warnings().isEmpty()) {
            text.append(",\"warnings\":").append(Json.write(batch.warnings()));
        }
        return text.append('}').toString().getBytes(UTF_8);
    }

    private static void writeWarnings(JsonGenerator json, List<String> warnings) {
        if (!warnings.isEmpty()) {
            json.writeArrayPropertyStart("warnings");
            warnings.forEach(json::writeString);
            json.writeEndArray();
        }
    }

    private static StringBuilder appendId(StringBuilder json, Object id) {
        String text = id.toString();
        if (id instanceof BigInteger) {
            return json.append(text);
        }
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                return json.append(new String(bytes(BYTES_PER_WRITE, out -> out.writeString(text)), UTF_8));
            }
        }
        return json.append('"').append(text).append('"');
    }

    private static byte[] object(int expectedBytes, Consumer<JsonGenerator> members) {
        return bytes(expectedBytes, json -> {
            json.writeStartObject();
            members.accept(json);
            json.writeEndObject();
        });
    }

    private static byte[] bytes(int expectedBytes, Consumer<JsonGenerator> value) {
        var bytes = new ByteArrayOutputStream(expectedBytes);
        try (JsonGenerator json = Json.generator(bytes)) {
            value.accept(json);
        }
        return bytes.toByteArray();
    }
}
