package dev.regretless.log.replica;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import dev.regretless.state.FormatLevel;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A snapshot's name, which holds everything needed to choose among snapshots without opening them.
 *
 * @param position the snapshot covers the log's records before this position
 * @param createdAt in epoch milliseconds; no event in it has a later time
 * @param logBytes the size of all those records
 * @param logFrom the first record that its state still reads. The name has it only if it is before {@code position}.
 * @param prefix empty, unless a release took it while the log was at an older release's level. That release passes over
 *     names with a prefix, and so never tries to load a format that it cannot read.
 */
public record SnapshotId(long position, long version, long createdAt, long logBytes, long logFrom, String prefix) {
    /** The prefix of this release. */
    static final String OWN_PREFIX = "v" + FormatLevel.NEWEST.number() + "-";

    private static final Pattern NAME = Pattern.compile("(v[1-" + FormatLevel.NEWEST.number()
            + "]-|)(\\d{1,18})-(\\d{1,18})-(\\d{1,18})-(\\d{1,18})(?:-(\\d{1,18}))?");

    /** The state before the first record. */
    public static final SnapshotId EMPTY = new SnapshotId(0, 0, 0, 0);

    /** A snapshot that needs no record before its position. */
    public SnapshotId(long position, long version, long createdAt, long logBytes) {
        this(position, version, createdAt, logBytes, position, "");
    }

    public static Optional<SnapshotId> parse(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? Optional.of(new SnapshotId(
                        Long.parseLong(parts.group(2)),
                        Long.parseLong(parts.group(3)),
                        Long.parseLong(parts.group(4)),
                        Long.parseLong(parts.group(5)),
                        Long.parseLong(Objects.requireNonNullElse(parts.group(6), parts.group(2))),
                        parts.group(1)))
                : Optional.empty();
    }

    public String name() {
        return prefix + position + "-" + version + "-" + createdAt + "-" + logBytes
                + (logFrom < position ? "-" + logFrom : "");
    }

    public static Refusal notFound(String name) {
        return new Refusal(Reason.NOT_FOUND, "there is no snapshot " + UserText.quote(name));
    }
}
