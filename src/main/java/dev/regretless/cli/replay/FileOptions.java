package dev.regretless.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a replay reads its files.
 *
 * @param format null if each file is to tell its own
 * @param ignored the fields to leave out
 * @param time the column of times, if any
 */
public record FileOptions(
        @Nullable Format format,
        Charset encoding,
        ReadOptions options,
        List<String> ignored,
        @Nullable String time,
        @Nullable String timeFormat,
        OutcomeColumns outcomes,
        boolean skipInvalid) {
    public static final FileOptions DEFAULT =
            new FileOptions(null, UTF_8, ReadOptions.DEFAULT, List.of(), null, null, OutcomeColumns.NONE, false);

    FileOptions withoutTime() {
        return new FileOptions(format, encoding, options, ignored, null, timeFormat, outcomes, skipInvalid);
    }
}
