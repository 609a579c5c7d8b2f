package dev.regretless.client;

import dev.regretless.predict.ArmChoice;
import dev.regretless.predict.BidTerms;
import org.jspecify.annotations.Nullable;

/**
 * What all of a {@link Model}'s predictions ask for.
 *
 * @param width what scales exploration
 */
record Asking(BidTerms terms, ArmChoice arm, double width) {
    static final Asking USUAL = new Asking(BidTerms.CLICKS, ArmChoice.NONE, 1);

    /** Returns what an impression has to bring back, or null if no arm scored it. */
    Prediction.@Nullable Arm answeredBy(@Nullable String name) {
        return name == null ? null : new Prediction.Arm(name, arm.unit());
    }
}
