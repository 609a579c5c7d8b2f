package dev.regretless.predict;

import static java.util.Objects.requireNonNull;

import dev.regretless.error.InvalidInputException;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import dev.regretless.learn.LearnerFactory;
import dev.regretless.learn.dense.Ftrl1d;
import dev.regretless.settings.Documents;
import dev.regretless.settings.Options;
import dev.regretless.state.BadStateException;
import dev.regretless.state.StateReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A model's settings, checked and with every default filled in.
 *
 * @param document the same as JSON-shaped data. It is what is stored and compared, so new defaults change no model.
 */
public record ModelSettings(
        LearnerType type,
        LearnerFactory learner,
        FeatureSettings features,
        double negativeSampleRate,
        long memoryBytes,
        long clickWindowMillis,
        int regretWindow,
        double regretRadius,
        Map<String, Object> document) {
    private static final List<String> CHANGEABLE = List.of("negativeSampleRate", "memory", "clickWindow", "regret");
    private static final List<String> CHALLENGER_KEYS = List.of("learner", "crosses");
    private static final int MAX_FIELDS = 10_000;
    private static final int MAX_CROSSES = 1000;
    private static final int MAX_CROSS_FIELDS = 4;

    private record Choice(LearnerType type, LearnerFactory factory) {}

    private record RegretChoice(int window, double radius) {}

    public static ModelSettings parse(Map<?, ?> given) {
        var options = new Options(given);
        Choice learner = options.object("learner", keys -> {
            LearnerType type = keys.choice("type", LearnerType.AUTO);
            return new Choice(type, type.configure(keys));
        });
        FeatureSettings features = options.object("features", keys -> features(keys, learner.type));
        double negativeSampleRate = options.number("negativeSampleRate", 1, 1e-6, 1);
        long memory = options.bytes("memory", "256MiB", "1MiB", "256GiB");
        long clickWindow = options.millis("clickWindow", "10m", "1ms", "30d");
        RegretChoice regret = options.object(
                "regret",
                keys -> new RegretChoice(
                        (int) keys.whole("window", 10_000, 1, 200_000), keys.number("radius", 5, 1e-3, 1e6)));
        return new ModelSettings(
                learner.type,
                learner.factory,
                features,
                negativeSampleRate,
                memory,
                clickWindow,
                regret.window,
                regret.radius,
                options.finish());
    }

    public static ModelSettings read(StateReader in) throws IOException {
        try {
            return parse(Documents.read(in));
        } catch (InvalidInputException e) {
            throw new BadStateException("this release does not accept its settings: " + e.getMessage());
        }
    }

    /** These settings with some of the changeable ones replaced. Null stands for a key's default. */
    public ModelSettings patched(Map<?, ?> patch) {
        for (Object key : patch.keySet()) {
            if (!CHANGEABLE.contains(key)) {
                String reason = document.containsKey(key)
                        ? "cannot be changed; promote a challenger, or create another model"
                        : Options.unknownKey(key.toString(), CHANGEABLE);
                throw new InvalidInputException(key.toString(), reason);
            }
        }
        return parse(Documents.merge(document, patch));
    }

    /** These settings with the other's account of the feed: how it is sampled, and how late its clicks come. */
    public ModelSettings withFeedOf(ModelSettings other) {
        return patched(select(other.document, Map.of("negativeSampleRate", true, "clickWindow", true)));
    }

    /** These settings with some more fields dropped. */
    public ModelSettings ignoring(Collection<String> names) {
        var kinds = new TreeMap<String, Object>();
        features.ignoring(names).fields().forEach((name, kind) -> kinds.put(name, Options.spelling(kind)));
        var changed = new LinkedHashMap<String, Object>(document);
        changed.put(
                "features", Map.of("fields", kinds, "crosses", features.crosses(), "intercept", features.intercept()));
        return parse(changed);
    }

    /** The keys that {@code patch} names, with their resolved values: what the log holds of a change. */
    public Map<String, Object> resolvePatch(Map<?, ?> patch) {
        return select(patched(patch).document, patch);
    }

    /** These settings with a challenger's learner and, if it names any, its crosses. */
    public ModelSettings challengedBy(Map<?, ?> challenger) {
        var changed = new LinkedHashMap<String, Object>(document);
        for (Object key : challenger.keySet()) {
            if (!CHALLENGER_KEYS.contains(key)) {
                throw new InvalidInputException(key.toString(), Options.unknownKey(key.toString(), CHALLENGER_KEYS));
            }
        }
        changed.compute("learner", (key, own) -> challenger.get(key) == null ? own : challenger.get(key));
        Object crosses = challenger.get("crosses");
        ModelSettings settings = parse(
                crosses == null ? changed : Documents.merge(changed, Map.of("features", Map.of("crosses", crosses))));
        if (settings.type == LearnerType.FTRL_1D) {
            throw new InvalidInputException(
                    "learner.type", "ftrl-1d cannot be a challenger, since it refuses most rows");
        }
        return settings;
    }

    /** The part of these settings that a challenger chooses. */
    public Map<String, Object> asChallenger() {
        return new TreeMap<>(Map.of("learner", requireNonNull(document.get("learner")), "crosses", features.crosses()));
    }

    /** Refuses a row that the learner cannot take. */
    public void check(Features x) {
        if (type == LearnerType.FTRL_1D) {
            Ftrl1d.check(x);
        }
    }

    private static Map<String, Object> select(Map<?, ?> all, Map<?, ?> wanted) {
        var selected = new TreeMap<String, Object>();
        wanted.forEach((key, part) -> {
            Object value = requireNonNull(all.get(key));
            selected.put(
                    key.toString(), value instanceof Map<?, ?> a && part instanceof Map<?, ?> b ? select(a, b) : value);
        });
        return selected;
    }

    private static FeatureSettings features(Options options, LearnerType type) {
        boolean oneInput = type == LearnerType.FTRL_1D;
        SortedMap<String, FieldKind> fields =
                options.object("fields", keys -> fields(keys, oneInput ? FieldKind.NUMERIC : FieldKind.AUTO));
        List<List<String>> crosses = options.resolve("crosses", crosses(options));
        boolean intercept = options.flag("intercept", !oneInput);
        if (oneInput && (intercept || !crosses.isEmpty() || fields.containsValue(FieldKind.SCALED))) {
            throw options.invalid("intercept", "ftrl-1d has one plain input: no intercept, crosses or scaled fields");
        }
        return new FeatureSettings(fields, crosses, intercept);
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
