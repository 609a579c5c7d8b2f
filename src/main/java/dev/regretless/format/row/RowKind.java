package dev.regretless.format.row;

import dev.regretless.feature.Feed;
import java.util.List;

/** What a row reports, and so which keys it may have in JSON. */
public enum RowKind {
    EXAMPLE,
    /** A row to score. It may have a label, which is not used. */
    QUERY,
    /** A row to score and judge. It is read as an example is, but its file need not have labels. */
    TEST,
    IMPRESSION,
    CLICK;

    private static final List<String> EXAMPLE_KEYS = List.of(
            "features",
            "label",
            "id",
            "weight",
            "time",
            "probability",
            Counts.CLICKS,
            Counts.IMPRESSIONS,
            Values.FIELD);
    private static final List<String> IMPRESSION_KEYS = List.of("id", "features", "probability", "weight", "time");
    private static final List<String> CLICK_KEYS = List.of("id", "time", Values.FIELD);

    public static RowKind of(Feed feed) {
        return switch (feed) {
            case EXAMPLES -> EXAMPLE;
            case IMPRESSIONS -> IMPRESSION;
            case CLICKS -> CLICK;
        };
    }

    /** Whether it may also have the {@link RowMembers#CHOICE}. Those do not make a flat object an event. */
    public boolean takesChoice(String key) {
        return this != CLICK && RowMembers.CHOICE.contains(key);
    }

    public List<String> keys() {
        return this == CLICK ? CLICK_KEYS : this == IMPRESSION ? IMPRESSION_KEYS : EXAMPLE_KEYS;
    }
}
