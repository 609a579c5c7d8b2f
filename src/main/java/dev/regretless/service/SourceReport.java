package dev.regretless.service;

import dev.regretless.engine.LiveModel;
import dev.regretless.engine.SourceContact;
import dev.regretless.source.SourceStatus;
import java.util.List;
import java.util.stream.IntStream;

/** One source of a model, as this process knows it. */
public record SourceReport(SourceStatus status, SourceContact contact, Condition condition) {
    /** Where several hold, the first is shown. All but the last two need someone's attention if they last. */
    public enum Condition {
        UNKNOWN_CONNECTION,
        UNREACHABLE,
        MISSING_TOPIC,
        DENIED,
        STOPPED,
        STALLED,
        REFUSED,
        STARTING,
        READING;

        public boolean isFault() {
            return this != STARTING && this != READING;
        }
    }

    /** Returns one for each of a model's sources. */
    public static List<SourceReport> of(LiveModel model) {
        return model.model().status().sources().stream()
                .map(status -> {
                    SourceContact contact =
                            model.contacts().getOrDefault(status.settings().name(), SourceContact.NONE);
                    return new SourceReport(status, contact, conditionOf(status, contact));
                })
                .toList();
    }

    private static Condition conditionOf(SourceStatus status, SourceContact contact) {
        if (contact.fault() != null) {
            return Condition.valueOf(contact.fault().name());
        } else if (status.stopped()) {
            return Condition.STOPPED;
        } else if (status.isStalled()) {
            return Condition.STALLED;
        } else if (contact.refusal() != null) {
            return Condition.REFUSED;
        }
        return status.partitions().isEmpty() ? Condition.STARTING : Condition.READING;
    }

    /** How many offsets of a partition are unread. */
    public long lag(int partition) {
        return partition < contact.ends().size()
                ? Math.max(
                        0,
                        contact.ends().get(partition)
                                - status.partitions().get(partition).offset())
                : 0;
    }

    public long lag() {
        return IntStream.range(0, status.partitions().size())
                .mapToLong(this::lag)
                .sum();
    }

    /** How long before {@code now} the oldest message that is known to wait happened, or 0. */
    public double lagSeconds(long now) {
        long oldest = status.partitions().stream()
                .filter(partition -> !partition.caughtUp() && partition.time() > 0)
                .mapToLong(SourceStatus.Partition::time)
                .reduce(now, Math::min);
        return (double) (now - oldest) / 1000;
    }
}
