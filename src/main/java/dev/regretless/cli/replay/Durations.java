package dev.regretless.cli.replay;

import dev.regretless.input.Options;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/** Durations as they are typed and shown. */
public final class Durations {
    private Durations() {}

    /** Reads a duration as a model's settings spell it, such as {@code 1h}. */
    public static Duration parse(String option, String text) {
        return Duration.ofMillis(
                new Options(Map.of(option, text.equals("0") ? "0s" : text)).millis(option, "0s", "0s", "3650d"));
    }

    /** Shows milliseconds in the form {@code 1h 30m}. */
    static String show(long millis) {
        return Duration.ofMillis(millis)
                .toString()
                .substring("PT".length())
                .replaceAll("([HM])(?=.)", "$1 ")
                .toLowerCase(Locale.ROOT);
    }
}
