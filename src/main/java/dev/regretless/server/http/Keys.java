package dev.regretless.server.http;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The keys of each role. One entry may hold several, between commas or on lines, as a mounted secret does. */
public record Keys(
        @DefaultValue List<String> predict,
        @DefaultValue List<String> update,
        @DefaultValue List<String> admin) {
    public static List<String> split(List<String> entries) {
        return entries.stream()
                .flatMap(Pattern.compile("[,\\s]+")::splitAsStream)
                .filter(key -> !key.isEmpty())
                .toList();
    }

    public boolean isEmpty() {
        return Stream.of(predict, update, admin)
                .allMatch(entries -> split(entries).isEmpty());
    }

    @Override
    public String toString() {
        return "(hidden)";
    }
}
