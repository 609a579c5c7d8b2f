package dev.regretless.service.view;

import dev.regretless.engine.LiveModel;
import dev.regretless.engine.SourceCondition;
import dev.regretless.engine.SourceContact;
import dev.regretless.input.Options;
import dev.regretless.predict.SourceSettings;
import dev.regretless.source.SourceStatus;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One source of a model, as this process knows it. It names no broker.
 *
 * @param reason what the status means, if it is a fault
 * @param lag the offsets that are unread
 * @param lagSeconds how long ago the oldest message that is known to wait happened, or 0
 * @param badMessages where the latest few were, and what was wrong with each
 */
public record SourceView(
        String connection,
        String topic,
        String feed,
        String status,
        @Nullable String reason,
        long lag,
        double lagSeconds,
        long messages,
        long skipped,
        long withoutTime,
        long gaps,
        long missed,
        @Nullable Instant lastGapAt,
        List<String> badMessages,
        List<Partition> partitions) {

    /** One partition. {@code offset} is that of its next message. */
    public record Partition(int partition, long offset, long lag, boolean stalled) {}

    /** Returns one for each of a model's sources. */
    public static List<SourceView> allOf(LiveModel live) {
        return live.model().status().sources().stream()
                .map(status -> of(status, live.contactOf(status)))
                .toList();
    }

    private static SourceView of(SourceStatus status, SourceContact contact) {
        SourceCondition condition = SourceCondition.of(status, contact);
        List<Partition> partitions = IntStream.range(0, status.partitions().size())
                .mapToObj(number -> {
                    SourceStatus.Partition read = status.partitions().get(number);
                    long end = number < contact.ends().size() ? contact.ends().get(number) : read.offset();
                    return new Partition(number, read.offset(), Math.max(0, end - read.offset()), read.stalled());
                })
                .toList();
        return new SourceView(
                status.settings().connection(),
                status.settings().topic(),
                Options.spelling(status.settings().feed()),
                Options.spelling(condition),
                explain(condition, status.settings(), contact),
                partitions.stream().mapToLong(Partition::lag).sum(),
                lagSeconds(status, System.currentTimeMillis()),
                status.messages(),
                status.skipped(),
                status.untimed(),
                status.gaps(),
                status.missed(),
                status.gaps() == 0 ? null : Instant.ofEpochMilli(status.lastGapAt()),
                status.faults(),
                partitions);
    }

    private static double lagSeconds(SourceStatus status, long now) {
        long oldest = status.partitions().stream()
                .filter(partition -> !partition.caughtUp() && partition.time() > 0)
                .mapToLong(SourceStatus.Partition::time)
                .reduce(now, Math::min);
        return (double) (now - oldest) / 1000;
    }

    private static @Nullable String explain(SourceCondition condition, SourceSettings source, SourceContact contact) {
        String topic = "the topic " + source.topic();
        return switch (condition) {
            case UNKNOWN_CONNECTION ->
                "this service has no connection " + source.connection() + ", which " + topic + " is in";
            case UNREACHABLE ->
                "the brokers of " + topic + " do not answer, and are being tried again."
                        + " The service's log has the cause";
            case MISSING_TOPIC -> topic + " does not exist. It will be read once it does";
            case DENIED ->
                "the connection " + source.connection() + " cannot read " + topic + ", because " + contact.hint()
                        + ". The service's log has more";
            case STOPPED ->
                "most messages of " + topic + " are bad, so reading has stopped before them."
                        + " Mend the source's options with PATCH, or skip them with POST /feeds/accept";
            case STALLED ->
                "a partition of " + topic + " has had no click for too long, so learning waits for it."
                        + " If it is out of use, POST /feeds/accept";
            case REFUSED -> "the messages of " + topic + " have to wait, because " + contact.refusal();
            case MISSING_TIME ->
                "no message of " + topic
                        + " has the member that the option 'time' names, so each has its record's time. Mend the"
                        + " option with PATCH";
            case STARTING, READING -> null;
        };
    }
}
