package dev.regretless.service.view;

import dev.regretless.join.JoinStatus;
import dev.regretless.model.ModelStatus;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of a {@link JoinStatus}, which describes the counts.
 *
 * @param missedFromParent clicked impressions that the parent had dropped before this model could take them
 * @param lateShare the share of late clicks in the model's life, or null before any click
 */
public record JoinView(
        long pending,
        long followed,
        long waitingClicks,
        long joined,
        long late,
        long expired,
        long orphans,
        long withheld,
        long repeats,
        long repeatedClicks,
        long downsampled,
        long missedFromParent,
        @Nullable Double lateShare,
        List<Delay> delays) {
    /** The clicks whose delay was above the previous bin's bound and at most this bin's. The last has no bound. */
    public record Delay(@Nullable Long upToSeconds, long clicks) {}

    static JoinView of(ModelStatus model) {
        JoinStatus join = model.join();
        List<Long> edges = JoinStatus.DELAY_EDGES_SECONDS;
        double clicks = (double) join.joined() + join.estimatedLate();
        return new JoinView(
                join.pending(),
                join.followed(),
                join.waitingClicks(),
                join.joined(),
                join.late(),
                join.expired(),
                join.orphans(),
                join.withheld(),
                join.repeats(),
                join.repeatedClicks(),
                join.downsampled(),
                model.parent().missed(),
                clicks == 0 ? null : join.estimatedLate() / clicks,
                IntStream.rangeClosed(0, edges.size())
                        .mapToObj(bin -> new Delay(bin < edges.size() ? edges.get(bin) : null, join.delays()[bin]))
                        .toList());
    }
}
