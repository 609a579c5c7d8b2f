package dev.regretless.join;

import java.util.List;

/**
 * The health of a model's feeds at one moment.
 *
 * @param faults in the order of {@link FeedFault}
 * @param held impressions that are past their window and neither learned nor dropped
 * @param clickLagMillis how much later than impressions clicks are being delivered
 * @param shortfall how many clicks the impressions in doubt lack
 * @param correction all clicks over those that come within the window
 * @param windowFor99Millis a window that would catch 99% of clicks, or 0 if that is not known yet
 * @param unseenDelayMillis the last part of the horizon, whose share of the clicks has not been measured yet
 * @param futureTimes events whose time was ahead of the service's clock
 */
public record FeedStatus(
        List<FeedFault> faults,
        long held,
        long clickLagMillis,
        double shortfall,
        double correction,
        long windowFor99Millis,
        long unseenDelayMillis,
        long futureTimes) {

    /** The share of all clicks that comes after the window, as it is being corrected for. */
    public double lateShare() {
        return 1 - 1 / correction;
    }
}
