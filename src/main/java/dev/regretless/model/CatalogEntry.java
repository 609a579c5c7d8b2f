package dev.regretless.model;

import dev.regretless.predict.ModelSettings;
import dev.regretless.state.Documents;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A model in the catalog. If its name is deleted and created again, that is another entry, with another random {@code
 * incarnation}.
 *
 * @param settings those it was created with, resolved
 * @param formerDefaults the defaults that it was created with, where they are not today's
 * @param level the format level at which its log begins, unless it is seeded
 * @param seeded whether it began from an uploaded snapshot
 */
public record CatalogEntry(
        String name,
        long incarnation,
        Map<String, Object> settings,
        Map<String, Object> formerDefaults,
        FormatLevel level,
        boolean seeded) {
    /** Names its log and its snapshots. */
    public String stream() {
        return name + "." + HexFormat.of().toHexDigits(incarnation);
    }

    /** Whether it takes the clicked impressions of the model with this name. */
    public boolean isChildOf(String model) {
        return model.equals(settings.get("parent"));
    }

    public static long incarnationOf(String stream) {
        return HexFormat.fromHexDigitsToLong(stream.substring(stream.lastIndexOf('.') + 1));
    }

    /** Whether a call with these settings could have created it, with the defaults of then or of today. */
    public boolean isCreatedBy(Map<?, ?> given) {
        Map<String, Object> own = ModelSettings.parse(settings).document();
        return Stream.of(Documents.merge(formerDefaults, given), given)
                .flatMap(call -> Stream.of(call, ModelSettings.withPrior(call)))
                .anyMatch(call -> ModelSettings.parse(call).document().equals(own));
    }

    /** Writes it for an event. Events have today's defaults, and pods of the release before read this form too. */
    public void write(StateSink out) {
        out.putString(name);
        out.putLong(incarnation);
        Documents.write(out, settings);
        level.write(out);
        out.putBoolean(seeded);
    }

    public static CatalogEntry read(StateReader in, Map<String, Object> formerDefaults) throws IOException {
        return new CatalogEntry(
                in.getString(),
                in.getLong(),
                Documents.read(in),
                formerDefaults,
                FormatLevel.read(in),
                in.getBoolean());
    }
}
