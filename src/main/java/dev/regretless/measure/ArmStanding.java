package dev.regretless.measure;

import org.jspecify.annotations.Nullable;

/**
 * Where one arm of a live test stands. Its counts are weighted, as the model's meters are.
 *
 * @param difference its earnings for each unit less those of the serving arm. It is null for that arm, and until there
 *     are enough clicks.
 * @param splitFault why its impressions do not match its share, or null if they do
 */
public record ArmStanding(
        String name,
        double share,
        double impressions,
        double clicks,
        double earnings,
        PairedDifference.@Nullable Interval difference,
        @Nullable String splitFault) {

    /** An arm whose traffic is not what it should be has none. */
    public Contest.Verdict verdict() {
        if (difference == null || splitFault != null || (difference.lower() <= 0 && difference.upper() >= 0)) {
            return Contest.Verdict.UNDECIDED;
        }
        return difference.mean() > 0 ? Contest.Verdict.BETTER : Contest.Verdict.WORSE;
    }
}
