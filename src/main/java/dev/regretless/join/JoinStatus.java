package dev.regretless.join;

import java.util.List;

/**
 * The click join at one moment.
 *
 * @param pending impressions in their window
 * @param waitingClicks clicks in their window that came before any impression
 * @param late clicks that came after their impression was learned
 * @param orphans clicks whose impression never came
 * @param withheld impressions that were not learned, because clicks had stopped
 * @param missingClicks how many clicks were to be expected since the last one, or 0 if that is no cause for doubt
 * @param delays clicks by their delay, in the bins of {@link #DELAY_EDGES_SECONDS} and one beyond
 */
public record JoinStatus(
        long pending,
        long waitingClicks,
        long joined,
        long late,
        long orphans,
        long withheld,
        double missingClicks,
        long[] delays,
        long bytes) {
    public static final List<Long> DELAY_EDGES_SECONDS =
            List.of(1L, 2L, 5L, 10L, 30L, 60L, 120L, 300L, 600L, 1800L, 3600L, 7200L, 21_600L, 86_400L);

    /** Whether time has to pass for anything. */
    public boolean isWaiting() {
        return pending > 0 || waitingClicks > 0;
    }
}
