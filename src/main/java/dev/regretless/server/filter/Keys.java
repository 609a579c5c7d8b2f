package dev.regretless.server.filter;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The API keys of each role. An entry may hold several keys, separated by commas or white space, as a mounted secret
 * does.
 */
public record Keys(
        @DefaultValue List<String> predict,
        @DefaultValue List<String> follow,
        @DefaultValue List<String> update,
        @DefaultValue List<String> admin,
        @DefaultValue List<String> metrics) {
    public static List<String> split(List<String> entries) {
        return entries.stream()
                .flatMap(Pattern.compile("[,\\s]+")::splitAsStream)
                .filter(key -> !key.isEmpty())
                .toList();
    }

    /** Whether the API is open. A key for the metrics guards those alone. */
    public boolean isEmpty() {
        return Stream.of(predict, follow, update, admin)
                .allMatch(entries -> split(entries).isEmpty());
    }

    @Override
    public String toString() {
        return "(hidden)";
    }

    /**
     * The key with which this process calls a service. It comes from the environment, where other users of the machine
     * cannot read it. Of several, as the chart's Secret holds during a rotation, it is the first.
     */
    public static Optional<String> own() {
        return split(Stream.ofNullable(System.getenv("REGRETLESS_KEY")).toList()).stream()
                .findFirst();
    }
}
