package dev.regretless.source;

import dev.regretless.predict.SourceSettings;
import java.util.List;

/**
 * One source between two events, as every replica knows it.
 *
 * @param fingerprint changes with its settings, and with the way in which the model hashes rows
 * @param topicId Kafka's id of the topic that the offsets belong to, or empty
 * @param partitions by number. There are none until the topic has been found.
 * @param messages all that have been taken, with the skipped ones
 * @param untimed those that had no time of their own
 * @param gaps how often unread messages turned out to be gone
 * @param missed how many offsets those gaps spanned, as far as that is known
 * @param lastGapAt in epoch milliseconds, or 0
 * @param faults what was wrong with the latest few bad messages, the newest last
 * @param stopped whether reading has stopped because most messages are bad
 * @param lacksNamedTime whether the latest messages all lack the member that the option {@code time} names
 */
public record SourceStatus(
        SourceSettings settings,
        long fingerprint,
        String topicId,
        List<Partition> partitions,
        long messages,
        long skipped,
        long untimed,
        long gaps,
        long missed,
        long lastGapAt,
        List<String> faults,
        BadMessages recent,
        boolean stopped,
        boolean lacksNamedTime) {

    /**
     * One partition.
     *
     * @param offset that of its next message
     * @param time the event time up to which it is taken to have been read
     * @param stalled whether it has been silent for too long, while other partitions had clicks
     */
    public record Partition(long offset, long time, boolean caughtUp, boolean stalled) {}

    public boolean isStalled() {
        return partitions.stream().anyMatch(Partition::stalled);
    }
}
