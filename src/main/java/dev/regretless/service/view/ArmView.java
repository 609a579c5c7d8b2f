package dev.regretless.service.view;

import dev.regretless.input.Options;
import dev.regretless.measure.ArmStanding;
import dev.regretless.measure.PairedDifference;
import dev.regretless.predict.Split;
import org.jspecify.annotations.Nullable;

/**
 * One arm of a live test.
 *
 * @param difference its earnings for each unit less those of {@code serving}
 * @param verdict {@code better}, {@code worse} or {@code undecided}; null for {@code serving}
 * @param splitFault why its impressions do not match its share, or null if they do
 */
public record ArmView(
        String name,
        double share,
        long impressions,
        long clicks,
        double earnings,
        PairedDifference.@Nullable Interval difference,
        @Nullable String verdict,
        @Nullable String splitFault) {

    static ArmView of(ArmStanding arm) {
        return new ArmView(
                arm.name(),
                arm.share(),
                Math.round(arm.impressions()),
                Math.round(arm.clicks()),
                arm.earnings(),
                arm.difference(),
                arm.name().equals(Split.SERVING) ? null : Options.spelling(arm.verdict()),
                arm.splitFault());
    }
}
