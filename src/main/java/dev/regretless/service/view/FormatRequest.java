package dev.regretless.service.view;

import dev.regretless.input.Options;
import dev.regretless.state.FormatLevel;
import java.util.Map;
import java.util.stream.Stream;

/** The body of a request to raise the format level. One that names no level asks for the highest supported. */
public record FormatRequest(FormatLevel level) {
    public static FormatRequest read(Map<?, ?> document) {
        var options = new Options(document);
        if (!(options.raw("level", FormatLevel.NEWEST.number()) instanceof Number level
                && level.doubleValue() == Math.rint(level.doubleValue()))) {
            throw options.invalid("level", "must be a whole number");
        }
        options.finish();
        return Stream.of(FormatLevel.values())
                .filter(known -> known.number() == level.doubleValue())
                .findAny()
                .map(FormatRequest::new)
                .orElseThrow(() -> options.invalid(
                        "level",
                        "must be from 1 to " + FormatLevel.NEWEST.number()
                                + ", the highest that this release supports"));
    }
}
