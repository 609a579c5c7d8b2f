package dev.regretless.join;

import dev.regretless.feature.Field;
import dev.regretless.feature.Hashes;
import dev.regretless.predict.ModelSettings;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The settings of a join, in milliseconds.
 *
 * @param stages the click window, and the stages from there to the horizon
 * @param maxWait how long past its window an impression may be held for a feed that is behind
 * @param remembered how many impressions are remembered by id after they have left
 * @param earlyClicks how many clicks are remembered that came before their impression, or without one
 * @param downsample the share of the impressions without a click that is learned
 * @param segments the tags of the fields that the model segments by
 * @param followedBytes the most heap that impressions take after their window, if all clicks are late
 * @param conversions whether it is normal for nearly all clicks to come after the window
 */
public record JoinSettings(
        DelayStages stages,
        long maxWait,
        long remembered,
        long earlyClicks,
        double downsample,
        Set<Integer> segments,
        long followedBytes,
        boolean conversions) {
    private static final long DAY = Duration.ofDays(1).toMillis();

    /** Arrival times are kept in 32 bits, which last for 49 days. */
    private static final long MAX_PENDING = 45 * DAY;

    private static final int REMEMBERED_IMPRESSIONS = 1_000_000;

    /**
     * Clicks that lack their impression cannot be refused, so a model's memory cap bounds how many it keeps. Each takes
     * about a quarter of this.
     */
    private static final long CAP_BYTES_AN_EARLY_CLICK = 160;

    private static final long LEAST_EARLY_CLICKS = 25_000;
    private static final long MOST_EARLY_CLICKS = 1_000_000;

    /** Followed impressions may take one part in this many of the memory cap, beside it. */
    private static final int FOLLOWED_SHARE = 2;

    private static final int WAITS_BEFORE_ACCEPTING = 24;

    /** It keeps the sample independent of all else that is drawn by id. */
    private static final long SAMPLE_SALT = Hashes.of("downsample");

    /** Returns those of a model's join. */
    public static JoinSettings of(ModelSettings model) {
        return new JoinSettings(
                new DelayStages(model.clickWindowMillis(), model.horizonMillis()),
                model.maxClickWaitMillis(),
                REMEMBERED_IMPRESSIONS,
                Math.max(
                        LEAST_EARLY_CLICKS,
                        Math.min(MOST_EARLY_CLICKS, model.memoryBytes() / CAP_BYTES_AN_EARLY_CLICK)),
                model.downsample(),
                model.segments().stream().map(Field::tagOf).collect(Collectors.toUnmodifiableSet()),
                model.memoryBytes() / FOLLOWED_SHARE,
                model.parent() != null);
    }

    /** Returns these for a file, whose clicks are never held up. Its rows have labels, or else conversions follow. */
    public JoinSettings forFile(long window, boolean labelled) {
        return new JoinSettings(
                new DelayStages(window, stages.horizon()),
                0,
                labelled ? 0 : remembered,
                earlyClicks,
                downsample,
                Set.of(),
                followedBytes,
                !labelled);
    }

    /** An impression waits this long for its click before it is first learned. */
    public long window() {
        return stages.window();
    }

    /** The age at which an impression is learned or dropped, whatever its feed does. */
    long deadline() {
        return Math.max(window(), Math.min(window() + maxWait, MAX_PENDING));
    }

    /** Whether an impression with this id is learned even if it has no click. Every replica chooses alike. */
    boolean samples(long id) {
        return Hashes.uniform(id, SAMPLE_SALT) < downsample;
    }

    /** A fault that has lasted this long is taken for the new normal. */
    public long acceptAfter() {
        return Math.max(DAY, WAITS_BEFORE_ACCEPTING * maxWait);
    }
}
