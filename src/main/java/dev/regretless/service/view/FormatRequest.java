package dev.regretless.service.view;

import dev.regretless.input.Options;
import dev.regretless.service.FormatService;
import java.util.Map;

/** The body of a request to raise the format level. One that names no level asks for the highest supported. */
public record FormatRequest(int level) {
    public static FormatRequest read(Map<?, ?> document) {
        var options = new Options(document);
        if (!(options.raw("level", FormatService.SUPPORTED) instanceof Number level
                && level.doubleValue() == Math.rint(level.doubleValue()))) {
            throw options.invalid("level", "must be a whole number");
        }
        options.finish();
        // The cast saturates, so a huge number stays out of range.
        return new FormatRequest((int) level.doubleValue());
    }
}
