package dev.regretless.source;

import java.util.List;

/**
 * What a reader has done with one source. It shares a record of the log with the rows that were read, so both take
 * effect or neither. A step names the offsets that it began at, and is refused unless those are still the model's. So
 * no message is applied twice, whoever sends it and however often.
 */
public sealed interface SourceStep {
    /** The offset of a partition that has not been started. */
    long NO_OFFSET = -1;

    /** The {@link SourceStatus#fingerprint} of the source, as the reader knew it. */
    long source();

    /**
     * Starts partitions, or passes a gap in them.
     *
     * @param formerId the topic's id as the model had it. If {@code topicId} differs, all partitions start again.
     */
    record Seek(long source, String formerId, String topicId, List<Jump> jumps) implements SourceStep {}

    /**
     * One partition's part of a {@link Seek}.
     *
     * @param incompleteBefore no message that it passes over is later than this time; 0 if it passes over none
     */
    record Jump(int partition, long from, long to, long incompleteBefore) {}

    /**
     * Takes some messages, or none, and says what waits behind them.
     *
     * @param clicks for the click feed, each message in the order in which they were taken
     * @param untimed the messages that had no time of their own
     * @param faults what was wrong with the first few that were skipped
     */
    record Read(
            long source,
            String topicId,
            List<Move> moves,
            List<Click> clicks,
            long messages,
            long skipped,
            long untimed,
            List<String> faults)
            implements SourceStep {}

    /**
     * One partition's part of a {@link Read}.
     *
     * @param firstTime a typical time of its first messages from {@code from} on, or {@link Long#MAX_VALUE} if it has
     *     too few
     * @param nextTime no message from {@code to} on is known to be earlier
     * @param caughtUp whether {@code to} was its end
     */
    record Move(int partition, long from, long to, long firstTime, long nextTime, boolean caughtUp) {}

    /** Where a click came from, and its time. */
    record Click(int partition, long time) {}

    /**
     * Takes clicked impressions from the model's parent, which is no topic.
     *
     * @param source the parent's incarnation
     * @param from the number that the model expected next
     * @param first the number of the first that it takes
     */
    record FromParent(long source, long from, long first) implements SourceStep {}

    /** Takes no messages, because most of the next ones are bad. */
    record Stop(long source, List<String> faults) implements SourceStep {}
}
