package dev.regretless.join;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The click join at one moment.
 *
 * @param pending impressions that are neither learned nor dropped yet
 * @param followed impressions that have left their window, and are kept in case their click comes later
 * @param earlyClicks clicks that came before any impression, and have yet to be judged or given up
 * @param waitingClicks those of them that still lack their impression
 * @param late clicks that found their impression, but after its window
 * @param expired clicks that found their impression, but after the horizon
 * @param orphans clicks whose impression did not come in time
 * @param withheld impressions that were dropped, because their clicks were missing
 * @param repeats impressions that were refused, because an earlier one had their id
 * @param repeatedClicks clicks that were refused, because their id had had one
 * @param downsampled impressions without a click that were left out of the sample
 * @param missingClicks how many clicks were to be expected since the last one, or 0 if that is no cause for doubt
 * @param delays clicks by their delay, in the bins of {@link #DELAY_EDGES_SECONDS} and one beyond
 * @param estimatedLate {@code late}, with an estimate of the clicks whose impression had been forgotten
 * @param backlog whether more impressions are ready than the last event was allowed to learn
 * @param heldParts whose clicks the impressions in doubt lack, or null if there are none
 */
public record JoinStatus(
        long pending,
        long followed,
        long earlyClicks,
        long waitingClicks,
        long joined,
        long late,
        long expired,
        long orphans,
        long withheld,
        long repeats,
        long repeatedClicks,
        long downsampled,
        double missingClicks,
        long[] delays,
        long bytes,
        double estimatedLate,
        boolean backlog,
        @Nullable Parts heldParts,
        FeedStatus feeds) {
    public static final List<Long> DELAY_EDGES_SECONDS =
            List.of(1L, 2L, 5L, 10L, 30L, 60L, 120L, 300L, 600L, 1800L, 3600L, 7200L, 21_600L, 86_400L);

    /** Whether time has to pass for anything. */
    public boolean isWaiting() {
        return pending > 0 || earlyClicks > 0;
    }
}
