package dev.regretless.engine;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a stored state that a restore event points to. It was built from the records before {@code position}. */
record Pin(long position, long createdAt, long nonce) {
    private static final Pattern NAME = Pattern.compile("pin-(\\d{1,18})-(\\d{1,18})-(\\d{1,18})");

    static Optional<Pin> parse(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? Optional.of(new Pin(
                        Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)), Long.parseLong(parts.group(3))))
                : Optional.empty();
    }

    String name() {
        return "pin-" + position + "-" + createdAt + "-" + nonce;
    }
}
