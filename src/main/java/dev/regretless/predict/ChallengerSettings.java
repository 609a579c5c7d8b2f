package dev.regretless.predict;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import dev.regretless.state.Documents;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * What a challenger chooses, and the settings that follow from that. The kinds of the fields that it does not name are
 * always the model's.
 *
 * @param document its learner and crosses with their defaults filled in, and {@code fields}, {@code start} and {@code
 *     share} as given
 * @param settings the model's, as they would be with this challenger serving
 */
public record ChallengerSettings(Map<String, Object> document, ModelSettings settings) {
    private static final List<String> KEYS = List.of("learner", "crosses", "fields", "start", "share");
    private static final String START = "start";
    private static final String FIELDS = "fields";
    private static final String SHARE = "share";

    private enum Start {
        EMPTY,
        COPY
    }

    public static ChallengerSettings parse(Map<?, ?> given, ModelSettings model) {
        var options = new Options(given);
        KEYS.forEach(options::has);
        options.finish();
        var document = new TreeMap<String, Object>();
        var features = new HashMap<String, Object>();
        if (options.choice(START, Start.EMPTY) == Start.COPY) {
            document.put(START, Options.spelling(Start.COPY));
        }
        double share = options.number(SHARE, 0, 0, 1);
        if (share > 0 && Split.bucketsIn(share) == 0) {
            throw options.invalid(SHARE, "must be 0, or at least 0.0001");
        } else if (share > 0) {
            document.put(SHARE, share);
        }
        if (options.has(FIELDS)) {
            document.put(FIELDS, given.get(FIELDS));
            features.put(FIELDS, given.get(FIELDS));
        }
        features.put("crosses", options.raw("crosses", model.features().crosses()));
        Map<String, Object> changed = FeatureOptions.merge(model.document(), Map.of("features", features));
        changed.compute("learner", (key, own) -> options.has(key) ? given.get(key) : own);

        ModelSettings settings = ModelSettings.parse(changed);
        if (!settings.type().rows().takesAnyRow()) {
            throw new InvalidInputException(
                    "learner.type",
                    Options.spelling(settings.type()) + " cannot be a challenger, since it refuses most rows");
        }
        document.put("learner", settings.document().get("learner"));
        document.put("crosses", settings.features().crosses());
        return new ChallengerSettings(document, settings);
    }

    /** The share of units that it serves. */
    public double share() {
        return document.get(SHARE) instanceof Double share ? share : 0;
    }

    /** Whether the two differ in their shares at most. */
    public boolean learnsAs(ChallengerSettings other) {
        Map<String, Object> noShare = Collections.singletonMap(SHARE, null);
        return Documents.merge(document, noShare).equals(Documents.merge(other.document, noShare));
    }

    /** Whether it starts from the serving learner's state. */
    public boolean isCopy() {
        return document.containsKey(START);
    }

    /**
     * What the log holds of it. A copy of the serving learner does not name that learner, whose revision may differ.
     */
    public Map<String, Object> loggedDocument(ModelSettings model) {
        var logged = new TreeMap<>(ModelSettings.logged(document));
        if (isCopy() && Objects.equals(document.get("learner"), model.document().get("learner"))) {
            logged.remove("learner");
        }
        return logged;
    }

    public ChallengerSettings withCrossesOf(ModelSettings model) {
        return parse(
                Documents.merge(document, Map.of("crosses", model.features().crosses())), model);
    }

    /** The same challenger, in a model whose settings have changed. */
    public ChallengerSettings in(ModelSettings model) {
        return parse(document, model);
    }
}
