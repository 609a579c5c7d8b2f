package dev.regretless.service.view;

import dev.regretless.input.Options;
import dev.regretless.predict.SourceSettings;
import dev.regretless.service.SourceReport;
import dev.regretless.source.SourceStatus;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of a {@link SourceReport}. It names no broker.
 *
 * @param reason what the status means, if it is a fault
 * @param lag the offsets that are unread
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
        @Nullable String lastGapAt,
        List<String> badMessages,
        List<Partition> partitions) {

    /** One partition. {@code offset} is that of its next message. */
    public record Partition(int partition, long offset, long lag, boolean stalled) {}

    static SourceView of(SourceReport report) {
        SourceStatus status = report.status();
        return new SourceView(
                status.settings().connection(),
                status.settings().topic(),
                Options.spelling(status.settings().feed()),
                Options.spelling(report.condition()),
                explain(report),
                report.lag(),
                report.lagSeconds(System.currentTimeMillis()),
                status.messages(),
                status.skipped(),
                status.untimed(),
                status.gaps(),
                status.missed(),
                status.gaps() == 0
                        ? null
                        : Instant.ofEpochMilli(status.lastGapAt()).toString(),
                status.faults(),
                IntStream.range(0, status.partitions().size())
                        .mapToObj(number -> new Partition(
                                number,
                                status.partitions().get(number).offset(),
                                report.lag(number),
                                status.partitions().get(number).stalled()))
                        .toList());
    }

    private static @Nullable String explain(SourceReport report) {
        SourceSettings source = report.status().settings();
        String topic = "the topic " + source.topic();
        return switch (report.condition()) {
            case UNKNOWN_CONNECTION ->
                "this service has no connection " + source.connection() + ", which " + topic + " is in";
            case UNREACHABLE ->
                "the brokers of " + topic + " do not answer, and are being tried again."
                        + " The service's log has the cause";
            case MISSING_TOPIC -> topic + " does not exist. It will be read once it does";
            case DENIED ->
                "the brokers refuse the login of the connection " + source.connection() + ", or its right to " + topic
                        + " or to its consumer group. The service's log has the cause";
            case STOPPED ->
                "most messages of " + topic + " are bad, so reading has stopped before them."
                        + " Mend the source's options with PATCH, or skip them with POST /feeds/accept";
            case STALLED ->
                "a partition of " + topic + " has had no click for too long, so learning waits for it."
                        + " If it is out of use, POST /feeds/accept";
            case REFUSED ->
                "the messages of " + topic + " have to wait, because "
                        + report.contact().refusal();
            case STARTING, READING -> null;
        };
    }
}
