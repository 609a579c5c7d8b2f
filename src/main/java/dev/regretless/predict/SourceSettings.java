package dev.regretless.predict;

import dev.regretless.feature.EventTimes;
import dev.regretless.feature.Feed;
import dev.regretless.feature.Field;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A topic that a model reads one feed from.
 *
 * @param connection the name of a Kafka cluster in the service's settings
 * @param from where reading starts the first time: epoch milliseconds, {@link #EARLIEST} or {@link #LATEST}
 * @param columns the names that flat messages have for {@code label}, {@code id}, {@code time} and the like
 * @param ignored the fields to drop
 */
public record SourceSettings(
        String connection,
        String topic,
        Feed feed,
        long from,
        SortedMap<String, String> columns,
        @Nullable String timeFormat,
        List<String> ignored) {
    public static final long EARLIEST = 0;
    public static final long LATEST = -1;

    /** The feed of clicks, under the name that suits a model with a parent. */
    private static final String CONVERSIONS = "conversions";

    private static final int MAX_SOURCES = 8;
    private static final int MAX_IGNORED = 1000;
    private static final List<String> COLUMNS = List.of(
            "label",
            "clicks",
            "impressions",
            "id",
            "weight",
            "time",
            "probability",
            "value",
            "arm",
            "unit",
            "bid",
            "propensity");

    /** Tells it from the model's other sources. */
    public String name() {
        return connection + "/" + topic;
    }

    /** Reads the setting {@code sources}. */
    static List<SourceSettings> readAll(Options model) {
        List<SourceSettings> sources = model.objects("sources", MAX_SOURCES, SourceSettings::read);
        if (sources.stream().map(SourceSettings::name).distinct().count() < sources.size()) {
            throw model.invalid("sources", "names one topic twice");
        }
        return sources;
    }

    private static SourceSettings read(Options options) {
        String connection =
                options.text("connection", "[\\w-]{1,64}", "the name of a connection in the service's settings");
        String topic = options.text(
                "topic", "(?!\\.\\.?$)[\\w.-]{1,249}", "a topic's name, of letters, digits, '.', '_' and '-'");
        boolean conversions = options.raw("feed", "").equals(CONVERSIONS);
        Feed feed = conversions ? Feed.CLICKS : options.choice("feed", Feed.EXAMPLES);
        options.resolve("feed", conversions ? CONVERSIONS : Options.spelling(feed));
        long from = from(options);
        var columns = new TreeMap<String, String>();
        for (String key : COLUMNS) {
            if (options.has(key)) {
                columns.put(key, options.text(key, "(?s).{1,200}", "the name of a member of the messages"));
            }
        }
        if (conversions) {
            columns.putIfAbsent("value", "value");
        }
        String clicks = columns.get("clicks");
        String impressions = columns.get("impressions");
        boolean counts = clicks != null
                && impressions != null
                && !Field.fold(clicks).equals(Field.fold(impressions))
                && !columns.containsKey("label")
                && feed == Feed.EXAMPLES;
        if (!counts && (clicks != null || impressions != null)) {
            throw options.invalid(
                    "clicks",
                    "goes with 'impressions', which is another member, in place of 'label', in the feed examples");
        } else if (columns.containsKey("probability") && feed != Feed.IMPRESSIONS) {
            throw options.invalid("probability", "is for the feed impressions");
        } else if (feed == Feed.CLICKS && Stream.of("arm", "unit", "bid").anyMatch(columns::containsKey)) {
            throw options.invalid("feed", "must be impressions or examples, with 'arm', 'unit' or 'bid'");
        } else if (columns.containsKey("value") && feed != Feed.CLICKS) {
            throw options.invalid("value", "is for the feeds conversions and clicks");
        }
        String timeFormat = options.has("timeFormat") ? options.text("timeFormat", ".{1,200}", "a format") : null;
        return new SourceSettings(
                connection, topic, feed, from, columns, new EventTimes(timeFormat).format(), ignored(options));
    }

    private static long from(Options options) {
        String text = options.raw("from", "latest").toString();
        if (text.equals("latest") || text.equals("earliest")) {
            return options.resolve("from", text).equals("latest") ? LATEST : EARLIEST;
        }
        try {
            long millis = EventTimes.USUAL.read("from", text);
            options.resolve("from", Instant.ofEpochMilli(millis).toString());
            return millis;
        } catch (InvalidInputException e) {
            throw options.invalid("from", "must be latest, earliest or a time such as 2026-01-31T12:00:00Z");
        }
    }

    /** As in a query, the names may also be one string with commas. */
    private static List<String> ignored(Options options) {
        if (!options.has("ignore")) {
            return List.of();
        }
        return options.resolve(
                "ignore",
                options.raw("ignore", "") instanceof String names
                        ? List.of(names.split(",", MAX_IGNORED))
                        : options.texts("ignore", List.of(), MAX_IGNORED));
    }
}
