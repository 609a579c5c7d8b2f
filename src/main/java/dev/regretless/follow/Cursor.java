package dev.regretless.follow;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names one state of a model. The version alone does not: impressions are learned as time passes, which is no version,
 * and a model that is made anew counts from 0 again.
 *
 * @param stamp the first bits of the model's identity, and then a hash of its place in its log, which all replicas
 *     agree on; or {@link #ANY}
 */
public record Cursor(long version, long stamp) {
    /** The stamp of a cursor that gives only a version. */
    static final long ANY = 0;

    private static final long IDENTITY_BITS = -1L << 40;

    private static final Pattern TEXT = Pattern.compile("(\\d{1,18})(?:-(\\p{XDigit}{16}))?");

    /** Reads what {@link #text} gives, or a version alone. */
    public static Cursor parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new InvalidInputException(
                    "since", UserText.quote(text) + " is not a version, or the cursor of an earlier answer");
        }
        String stamp = parts.group(2);
        return new Cursor(Long.parseLong(parts.group(1)), stamp == null ? ANY : HexFormat.fromHexDigitsToLong(stamp));
    }

    public static long stamp(long identity, long hash) {
        return (identity & IDENTITY_BITS) | (hash & ~IDENTITY_BITS);
    }

    /** Whether it names a state of the model with this identity, or of the model that this stamp is from. */
    public boolean isOf(long identity) {
        return stamp == ANY || ((stamp ^ identity) & IDENTITY_BITS) == 0;
    }

    public String text() {
        return version + "-" + HexFormat.of().toHexDigits(stamp);
    }

    boolean names(Cursor state) {
        return stamp == ANY ? version == state.version : equals(state);
    }

    void write(StateSink out) {
        out.putLong(version);
        out.putLong(stamp);
    }

    static Cursor read(StateReader in) throws IOException {
        return new Cursor(in.getTotal(), in.getLong());
    }
}
