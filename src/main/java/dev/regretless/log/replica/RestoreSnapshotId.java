package dev.regretless.log.replica;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a snapshot that a restore event refers to, also called a pin. It was built from the records before {@code
 * position}, and still reads those from {@code logFrom}.
 */
public record RestoreSnapshotId(long position, long createdAt, long nonce, long logFrom) {
    private static final Pattern NAME = Pattern.compile("pin-(\\d{1,18})-(\\d{1,18})-(\\d{1,18})(?:-(\\d{1,18}))?");

    public static Optional<RestoreSnapshotId> parse(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? Optional.of(new RestoreSnapshotId(
                        Long.parseLong(parts.group(1)),
                        Long.parseLong(parts.group(2)),
                        Long.parseLong(parts.group(3)),
                        Long.parseLong(Objects.requireNonNullElse(parts.group(4), parts.group(1)))))
                : Optional.empty();
    }

    public String name() {
        return "pin-" + position + "-" + createdAt + "-" + nonce + (logFrom < position ? "-" + logFrom : "");
    }
}
