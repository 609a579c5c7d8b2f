package dev.regretless.service.source;

import dev.regretless.log.Topic;
import dev.regretless.predict.SourceSettings;
import dev.regretless.service.ModelService;
import dev.regretless.source.SourceStatus;
import dev.regretless.source.SourceStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides where partitions are read from when the model has no offset for them, or one that the topic does not hold.
 */
final class SourceStart {
    private final SourceSettings source;
    private final long addedAt = System.currentTimeMillis();
    private boolean wasMissing;

    SourceStart(SourceSettings source) {
        this.source = source;
    }

    /** Notes that the topic did not exist, so that all which it gets is later than {@code latest}. */
    void noteMissing() {
        wasMissing = true;
    }

    /**
     * Returns the step that must come before any more is read, or null if there is none.
     *
     * @param outOfRange the partitions whose offset the brokers have refused, each with where its log was truncated
     */
    SourceStep.@Nullable Seek next(SourceStatus status, Topic topic, Topic.Extent extent, Map<Integer, Long> outOfRange)
            throws Topic.Unavailable {
        boolean replaced = !status.partitions().isEmpty() && !extent.id().equals(status.topicId());
        int known = replaced ? 0 : status.partitions().size();
        if (known >= extent.ends().size() && outOfRange.isEmpty()) {
            return null;
        }
        long now = System.currentTimeMillis();
        long from = status.partitions().isEmpty() ? firstTime() : SourceSettings.EARLIEST;
        List<Long> starts = topic.offsetsAt(SourceSettings.EARLIEST, extent);
        List<Long> firsts = from == SourceSettings.LATEST && now - addedAt < ModelService.SOURCE_START.toMillis()
                ? extent.ends()
                : topic.offsetsAt(from == SourceSettings.LATEST ? addedAt : from, extent);
        var jumps = new ArrayList<SourceStep.Jump>();
        for (int partition = 0; partition < extent.ends().size(); partition++) {
            long start = starts.get(partition);
            long end = Math.max(start, extent.ends().get(partition));
            if (partition >= known) {
                long first = firsts.get(partition);
                // Retention may have cut the topic later than the time that was asked for.
                boolean unknownLoss = replaced || from == SourceSettings.LATEST || (first == start && start < end);
                long incompleteBefore = first == 0 && !replaced ? 0 : unknownLoss ? now : Math.min(from, now);
                jumps.add(new SourceStep.Jump(partition, SourceStep.NO_OFFSET, first, incompleteBefore));
            } else if (outOfRange.containsKey(partition)) {
                long offset = status.partitions().get(partition).offset();
                long truncatedAt = outOfRange.getOrDefault(partition, Topic.Fetch.UNKNOWN);
                long to = Math.max(start, Math.min(Math.min(offset, truncatedAt), end));
                if (to != offset || truncatedAt != Topic.Fetch.UNKNOWN) {
                    jumps.add(new SourceStep.Jump(partition, offset, to, now));
                }
            }
        }
        return jumps.isEmpty() ? null : new SourceStep.Seek(status.fingerprint(), status.topicId(), extent.id(), jumps);
    }

    private long firstTime() {
        return source.from() == SourceSettings.LATEST && wasMissing ? SourceSettings.EARLIEST : source.from();
    }
}
