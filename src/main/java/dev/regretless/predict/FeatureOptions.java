package dev.regretless.predict;

import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import dev.regretless.learn.RowRule;
import dev.regretless.state.Documents;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the settings that name fields: the object {@code features}, and {@code segments}. */
final class FeatureOptions {
    private static final int MAX_FIELDS = 10_000;
    private static final int MAX_CROSSES = 1000;
    private static final int MAX_CROSS_FIELDS = 4;
    private static final int MAX_SEGMENTS = 8;
    private static final int MAX_NULLS = 64;
    private static final String SEPARATORS = "listSeparators";

    /** NA is not among them, since it is also a country. */
    private static final List<String> USUAL_NULLS = List.of("\\N", "NULL", "null", "NaN", "nan", "N/A", "#N/A");

    private FeatureOptions() {}

    static FeatureSettings read(Options options, RowRule rows) {
        SortedMap<String, FieldKind> fields = options.object("fields", keys -> fields(keys, rows.defaultKind()));
        List<List<String>> crosses = options.resolve("crosses", crosses(options));
        boolean intercept = options.flag("intercept", rows.defaultIntercept());
        String separators = options.has(SEPARATORS)
                ? options.text(SEPARATORS, "(?s).{1,16}", "1 to 16 characters")
                : FeatureSettings.USUAL_SEPARATORS;
        var features = new FeatureSettings(
                fields, crosses, intercept, nulls(options), options.flag("normalize", true), separators);
        rows.check(features);
        return features;
    }

    private static List<String> nulls(Options options) {
        return options.resolve(
                "nulls",
                options.texts("nulls", USUAL_NULLS, MAX_NULLS).stream()
                        .map(String::strip)
                        .distinct()
                        .toList());
    }

    /** Refuses a change after which a field's weight would multiply numbers of another scale. */
    static void checkScales(FeatureSettings before, FeatureSettings after) {
        Stream.concat(before.fields().keySet().stream(), after.fields().keySet().stream())
                .filter(name -> before.fields().get(name) != after.fields().get(name))
                .filter(name -> EnumSet.of(before.kindOf(name), after.kindOf(name))
                        .equals(EnumSet.of(FieldKind.NUMERIC, FieldKind.SCALED)))
                .findFirst()
                .ifPresent(name -> {
                    throw new InvalidInputException(
                            "features.fields." + name,
                            "its weight would be on the wrong scale; make this change by a challenger");
                });
    }

    /** Reads the setting {@code segments}. */
    static List<String> segments(Options options) {
        var folded = new HashSet<String>();
        return options.resolve(
                "segments",
                options.texts("segments", List.of(), MAX_SEGMENTS).stream()
                        .filter(name -> folded.add(Field.fold(name)))
                        .toList());
    }

    /**
     * Merges a patch into a model's settings. A field in the patch replaces the one with the same name in any letter
     * case.
     */
    static Map<String, Object> merge(Map<String, Object> settings, Map<?, ?> patch) {
        Map<String, Object> base = settings;
        if (patch.get("features") instanceof Map<?, ?> features
                && features.get("fields") instanceof Map<?, ?> given
                && settings.get("features") instanceof Map<?, ?> old
                && old.get("fields") instanceof Map<?, ?> declared) {
            Set<String> replaced = given.keySet().stream()
                    .map(name -> Field.fold(name.toString()))
                    .collect(Collectors.toSet());
            var removals = new HashMap<Object, @Nullable Object>();
            declared.keySet().stream()
                    .filter(name -> replaced.contains(Field.fold(name.toString())))
                    .forEach(name -> removals.put(name, null));
            base = Documents.merge(settings, Map.of("features", Map.of("fields", removals)));
        }
        return Documents.merge(base, patch);
    }

    private static SortedMap<String, FieldKind> fields(Options options, FieldKind others) {
        var names = new TreeSet<>(options.givenKeys());
        names.add(FeatureSettings.OTHERS);
        var kinds = new TreeMap<String, FieldKind>();
        var folded = new HashSet<String>();
        for (String name : names) {
            if (!folded.add(Field.fold(name)) || folded.size() > MAX_FIELDS) {
                throw options.invalid(name, "is declared twice, or past the limit of " + MAX_FIELDS + " fields");
            }
            kinds.put(name, options.choice(name, others));
        }
        return kinds;
    }

    private static List<List<String>> crosses(Options options) {
        String rule = "must be a list of at most " + MAX_CROSSES + " crosses, each a list of 2 to " + MAX_CROSS_FIELDS
                + " field names";
        if (!(options.raw("crosses", List.of()) instanceof List<?> given) || given.size() > MAX_CROSSES) {
            throw options.invalid("crosses", rule);
        }
        var crosses = new ArrayList<List<String>>();
        var distinct = new HashSet<List<String>>();
        for (Object cross : given) {
            if (!(cross instanceof List<?> names)
                    || names.size() < 2
                    || names.size() > MAX_CROSS_FIELDS
                    || !names.stream().allMatch(String.class::isInstance)) {
                throw options.invalid("crosses", rule);
            }
            List<String> fields = names.stream().map(String.class::cast).toList();
            if (distinct.add(fields.stream().map(Field::fold).sorted().toList())) {
                crosses.add(fields);
            }
        }
        return List.copyOf(crosses);
    }
}
