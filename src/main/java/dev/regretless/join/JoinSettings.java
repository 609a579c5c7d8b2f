package dev.regretless.join;

import dev.regretless.feature.Hashes;
import java.time.Duration;
import java.util.Set;

/**
 * The settings of a join, in milliseconds.
 *
 * @param window a click counts if it happened this soon after its impression
 * @param maxWait how long past its window an impression may be held for a feed that is behind
 * @param remembered how many impressions are remembered by id after they have left
 * @param earlyClicks how many clicks are remembered that came before their impression, or without one
 * @param downsample the share of the impressions without a click that is learned
 * @param segments the tags of the fields that the model segments by
 */
public record JoinSettings(
        long window, long maxWait, long remembered, long earlyClicks, double downsample, Set<Integer> segments) {
    private static final long DAY = Duration.ofDays(1).toMillis();

    /** Arrival times are kept in 32 bits, which last for 49 days. */
    private static final long MAX_PENDING = 45 * DAY;

    private static final int WAITS_BEFORE_ACCEPTING = 24;

    /** It keeps the sample independent of all else that is drawn by id. */
    private static final long SAMPLE_SALT = Hashes.of("downsample");

    /** The age at which an impression is learned or dropped, whatever its feed does. */
    long deadline() {
        return Math.max(window, Math.min(window + maxWait, MAX_PENDING));
    }

    /** Whether an impression with this id is learned even if it has no click. Every replica chooses alike. */
    boolean samples(long id) {
        return (double) (Hashes.pair(id, SAMPLE_SALT) >>> 11) * 0x1p-53 < downsample;
    }

    /** A fault that has lasted this long is taken for the new normal. */
    public long acceptAfter() {
        return Math.max(DAY, WAITS_BEFORE_ACCEPTING * maxWait);
    }
}
