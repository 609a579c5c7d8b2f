package dev.regretless.join;

/**
 * How far a model's sources have been read, as its join needs to know it. Times are in epoch milliseconds, and
 * {@link Long#MAX_VALUE} sets no limit.
 *
 * @param clicksUntil the least of the click partitions' times: clicks that happened later may be unread
 * @param heardAt when every click partition was last known to be read to its end, on the model's clock
 * @param nextImpression the time of the next impression that is waiting. It must be scored by a model that has learned
 *     no more than a live one would have by then.
 * @param incompleteBefore clicks that happened before this time have been passed over, or lost to retention
 * @param paced whether impressions wait in a topic while clicks are behind, so that holding them takes no more memory
 */
public record SourceMarks(long clicksUntil, long heardAt, long nextImpression, long incompleteBefore, boolean paced) {

    public static final SourceMarks NONE = new SourceMarks(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, 0, false);

    public SourceMarks withNextImpression(long time) {
        return new SourceMarks(clicksUntil, heardAt, time, incompleteBefore, paced);
    }

    boolean hasClicks() {
        return clicksUntil < Long.MAX_VALUE;
    }
}
