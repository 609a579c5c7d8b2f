package dev.regretless.predict;

import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Features;
import dev.regretless.feature.Feed;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import dev.regretless.learn.LearnerFactory;
import dev.regretless.state.BadStateException;
import dev.regretless.state.Documents;
import dev.regretless.state.Section;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A model's settings, checked and with every default filled in.
 *
 * @param maxAgeMillis how long a feature may go unseen, or 0 for ever
 * @param negativeSampleRate the share of labelled non-clicks that is sent
 * @param downsample the share of the join's non-clicks that is learned
 * @param horizonMillis how long after its impression a click still counts, if that is longer than the window
 * @param parent the model whose clicked impressions are this one's impressions, if any
 * @param priorRate the rate to serve before there is evidence, or NaN
 * @param document the same as JSON-shaped data. It is what is stored and compared, so new defaults change no model.
 */
public record ModelSettings(
        LearnerType type,
        LearnerFactory learner,
        FeatureSettings features,
        long maxAgeMillis,
        List<String> segments,
        List<SourceSettings> sources,
        double negativeSampleRate,
        double downsample,
        long memoryBytes,
        long clickWindowMillis,
        long maxClickWaitMillis,
        long horizonMillis,
        @Nullable String parent,
        double priorRate,
        int regretWindow,
        double regretRadius,
        Map<String, Object> document) {
    private static final List<String> CHANGEABLE = List.of(
            "negativeSampleRate",
            "downsample",
            "memory",
            "clickWindow",
            "maxClickWait",
            "horizon",
            "priorRate",
            "regret",
            "features",
            "segments",
            "sources");
    static final double LEAST_RATE = 1e-6;

    /** A patch for the prior that a model gets unless it is given another. Stored settings may have none. */
    public static final Map<String, Object> DEFAULT_PRIOR = Map.of("priorRate", 0.01);

    private static final int WAIT_WINDOWS = 6;
    private static final String DEFAULT_HORIZON = "30d";

    private static final Section SETTINGS = new Section("settings", 1);

    private record Choice(LearnerType type, LearnerFactory factory) {}

    private record FeatureChoice(FeatureSettings settings, long maxAge) {}

    private record RegretChoice(int window, double radius) {}

    public static ModelSettings parse(Map<?, ?> given) {
        var options = new Options(given);
        Choice learner = options.object("learner", keys -> {
            LearnerType type = keys.choice("type", LearnerType.AUTO);
            return new Choice(type, type.configure(keys));
        });
        FeatureChoice features = options.object(
                "features",
                keys -> new FeatureChoice(
                        FeatureOptions.read(keys, learner.type.rows()),
                        keys.has("maxAge") ? keys.millis("maxAge", "1s", "1s", "3650d") : 0));
        List<String> segments = FeatureOptions.segments(options);
        List<SourceSettings> sources = SourceSettings.readAll(options);
        double negativeSampleRate = options.number("negativeSampleRate", 1, 1e-6, 1);
        double downsample = options.number("downsample", 1, 1e-3, 1);
        long memory = options.bytes("memory", "256MiB", "1MiB", "256GiB");
        long clickWindow = options.millis("clickWindow", "10m", "1ms", "30d");
        long maxClickWait = options.millis("maxClickWait", WAIT_WINDOWS * clickWindow + "ms", "1ms", "180d");
        long horizon = options.millis("horizon", DEFAULT_HORIZON, "1ms", "90d");
        String parent = options.has("parent") ? options.text("parent", "[a-z0-9_-]{1,64}", "a model's name") : null;
        if (parent != null && sources.stream().anyMatch(source -> source.feed() == Feed.IMPRESSIONS)) {
            throw options.invalid("sources", "cannot have impressions, which come from the parent");
        }
        if (parent != null && !learner.type.rows().takesAnyRow()) {
            throw options.invalid("parent", "needs a learner that takes any row");
        }
        double priorRate =
                options.has("priorRate") ? options.number("priorRate", 0, LEAST_RATE, 1 - LEAST_RATE) : Double.NaN;
        RegretChoice regret = options.object(
                "regret",
                keys -> new RegretChoice(
                        (int) keys.whole("window", 10_000, 1, 200_000), keys.number("radius", 5, 1e-3, 1e6)));
        return new ModelSettings(
                learner.type,
                learner.factory,
                features.settings,
                features.maxAge,
                segments,
                sources,
                negativeSampleRate,
                downsample,
                memory,
                clickWindow,
                maxClickWait,
                horizon,
                parent,
                priorRate,
                regret.window,
                regret.radius,
                options.finish());
    }

    /** Returns a caller's document with the default prior, unless it has a prior. */
    public static Map<?, ?> withPrior(Map<?, ?> given) {
        return given.get("priorRate") == null ? Documents.merge(given, DEFAULT_PRIOR) : given;
    }

    public void write(StateSink out) {
        SETTINGS.begin(out);
        Documents.write(out, document);
    }

    public static ModelSettings read(StateReader in) throws IOException {
        StateReader.require(SETTINGS.enter(in), "it has no settings");
        return stored(Documents.read(in));
    }

    /** Parses a document that was stored, in which a fault is damage and not the caller's mistake. */
    public static ModelSettings stored(Map<?, ?> document) throws BadStateException {
        try {
            return parse(document);
        } catch (InvalidInputException e) {
            throw new BadStateException("this release does not accept its settings: " + e.getMessage());
        }
    }

    /** The settings that a follower needs, with every key that it could otherwise give another default. */
    Map<String, Object> scoringDocument() {
        var scoring = new TreeMap<>(document);
        scoring.keySet().retainAll(List.of("learner", "features", "priorRate", "memory", "parent"));
        return scoring;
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
        var kept = new LinkedHashMap<>(document);
        if (maxClickWaitMillis == WAIT_WINDOWS * clickWindowMillis) {
            // A wait that is at its default goes on following the window.
            kept.remove("maxClickWait");
        }

        ModelSettings changed = parse(FeatureOptions.merge(kept, patch));
        if (changed.features.intercept() != features.intercept()) {
            throw new InvalidInputException("features.intercept", "cannot be changed; create another model");
        }
        if (patch.containsKey("features")) {
            FeatureOptions.checkScales(features, changed.features);
        }
        return changed;
    }

    /**
     * These settings with the other's account of the feed: how it is sampled, how late its clicks come, its segments
     * and its sources.
     */
    public ModelSettings withFeedOf(ModelSettings other) {
        return patched(other.feedDocument());
    }

    /** The settings that {@link #withFeedOf} takes. */
    public Map<String, Object> feedDocument() {
        var feed = new TreeMap<>(document);
        feed.keySet()
                .retainAll(List.of(
                        "negativeSampleRate",
                        "downsample",
                        "clickWindow",
                        "maxClickWait",
                        "horizon",
                        "segments",
                        "sources"));
        return feed;
    }

    /** These settings with some more fields dropped. */
    public ModelSettings ignoring(Collection<String> names) {
        var kinds = new TreeMap<String, Object>();

        features.ignoring(names).fields().forEach((name, kind) -> kinds.put(name, Options.spelling(kind)));
        return parse(FeatureOptions.merge(document, Map.of("features", Map.of("fields", kinds))));
    }

    /** The keys that {@code patch} names, with their resolved values: what the log holds of a change. */
    public Map<String, Object> resolvePatch(Map<?, ?> given) {
        Map<?, ?> patch = given.containsKey("priorRate") ? withPrior(given) : given;
        Map<String, Object> resolved = select(patched(patch).document, patch);
        // Null removes a key, and is left out where there is none to remove.
        resolved.entrySet().removeIf(it -> it.getValue() == null && !document.containsKey(it.getKey()));
        if (patch.containsKey("features")) {
            // Resolved kinds would be merged into the old ones, where the patch may have removed those.
            resolved.put("features", patch.get("features"));
        }
        return resolved;
    }

    /**
     * These settings with the other's learner and features but for their age, and the larger of the two memory caps.
     */
    public ModelSettings withLearnerOf(ModelSettings other) {
        var changed = new LinkedHashMap<>(document);
        Stream.of("learner", "features").forEach(key -> changed.put(key, other.document.get(key)));
        changed.put("memory", (other.memoryBytes > memoryBytes ? other : this).document.get("memory"));
        return parse(Documents.merge(changed, member("features", "maxAge", valueAt(document, "features", "maxAge"))));
    }

    /**
     * Returns a caller's document with this model's fields and segments, unless it names its own.
     */
    public Map<?, ?> inheritedBy(Map<?, ?> given) {
        var inherited = new TreeMap<>(document);
        inherited.keySet().retainAll(List.of("features", "segments"));
        return FeatureOptions.merge(inherited, given);
    }

    /** Refuses a child's features that the rows which this model has hashed cannot give. */
    public void checkChild(FeatureSettings child) {
        if (parent != null) {
            throw new InvalidInputException("parent", "has a parent itself");
        } else if (!child.canUseRowsOf(features)) {
            throw new InvalidInputException(
                    "features", "must read fields as the parent does, or ignore them, since its rows come hashed");
        }
    }

    /** Refuses a row that the learner cannot take. */
    public void check(Features x) {
        type.rows().check(x);
    }

    private static Map<String, Object> select(Map<?, ?> all, Map<?, ?> wanted) {
        var selected = new TreeMap<String, Object>();
        wanted.forEach((key, part) -> {
            Object value = all.get(key);
            selected.put(
                    key.toString(), value instanceof Map<?, ?> a && part instanceof Map<?, ?> b ? select(a, b) : value);
        });
        return selected;
    }

    /**
     * Returns a document of a model or a challenger as a log holds it. A pod of the release before must accept the same
     * events. It runs another revision, so none is named, and it does not know {@code recency}, {@code
     * downsample} or {@code horizon}, which are left out at their defaults.
     */
    public static Map<String, Object> logged(Map<String, Object> document) {
        Map<String, Object> logged = Documents.merge(document, member("learner", "revision", null));
        logged.remove("downsample", 1.0);
        logged.remove("horizon", DEFAULT_HORIZON);
        return Boolean.TRUE.equals(valueAt(document, "learner", "recency"))
                ? Documents.merge(logged, member("learner", "recency", null))
                : logged;
    }

    private static @Nullable Object valueAt(Map<String, Object> document, String group, String key) {
        return document.get(group) instanceof Map<?, ?> members ? members.get(key) : null;
    }

    /** Returns a patch that sets one key, or removes it if the value is null. */
    private static Map<String, Object> member(String group, String key, @Nullable Object value) {
        return Map.of(group, Collections.singletonMap(key, value));
    }
}
