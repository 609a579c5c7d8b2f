package dev.regretless.join;

/**
 * The ages of impressions at one moment, as {@link ClickWatermark} defines them.
 *
 * @param now on the model's clock
 */
record ImpressionAges(ClickWatermark watermark, LateClicks lateClicks, JoinSettings settings, long now) {
    /** The age of the youngest impression of a stretch. */
    long of(StretchEnd span) {
        return Math.max(byEventTime(span), heardUntil() - span.arrival() - watermark.lag());
    }

    /** A backfill reaches the deadline in event time, so that it ends as a live run would have. */
    boolean isPastDeadline(StretchEnd span) {
        return Math.max(byEventTime(span), waited(span.arrival())) >= settings.deadline();
    }

    /** The present, or the earlier moment up to which the sources of clicks have been read. */
    long heardUntil() {
        return Math.min(now, watermark.sources().heardAt());
    }

    /** How much of its longest wait an impression has used. A wait for a source is free while newer ones wait too. */
    long waited(long arrival) {
        return (watermark.sources().paced() ? heardUntil() : now) - arrival;
    }

    /** The first bin of late clicks that impressions which arrived at this time have not collected by being held. */
    int firstLateBin(long arrival) {
        return LateClicks.binAfter(watermark.overtime(now - arrival, settings), settings.window());
    }

    /** The clicks that those impressions should have collected, over those of their window. */
    double growth(long arrival) {
        return lateClicks.correction(0) == 1
                ? 1
                : lateClicks.correction(0) / lateClicks.correction(firstLateBin(arrival));
    }

    private long byEventTime(StretchEnd span) {
        return span.time() == 0 ? -1 : watermark.eventAge(span.end() - 1, span.time());
    }
}
