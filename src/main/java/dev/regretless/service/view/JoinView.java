package dev.regretless.service.view;

import dev.regretless.join.JoinStatus;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of a {@link JoinStatus}, which describes the counts.
 *
 * @param lateShare the share of late clicks in the model's life, or null before any click
 */
public record JoinView(
        long pending,
        long waitingClicks,
        long joined,
        long late,
        long orphans,
        long withheld,
        long repeats,
        long downsampled,
        @Nullable Double lateShare,
        List<Delay> delays) {
    /** The clicks whose delay was above the previous bin's bound and at most this bin's. The last has no bound. */
    public record Delay(@Nullable Long upToSeconds, long clicks) {}

    static JoinView of(JoinStatus join) {
        List<Long> edges = JoinStatus.DELAY_EDGES_SECONDS;
        double clicks = (double) join.joined() + join.estimatedLate();
        return new JoinView(
                join.pending(),
                join.waitingClicks(),
                join.joined(),
                join.late(),
                join.orphans(),
                join.withheld(),
                join.repeats(),
                join.downsampled(),
                clicks == 0 ? null : join.estimatedLate() / clicks,
                IntStream.rangeClosed(0, edges.size())
                        .mapToObj(bin -> new Delay(bin < edges.size() ? edges.get(bin) : null, join.delays()[bin]))
                        .toList());
    }
}
