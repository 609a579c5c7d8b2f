package dev.regretless.server.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.regretless.engine.LiveModel;
import dev.regretless.join.JoinStatus;
import dev.regretless.measure.PairedDifference;
import dev.regretless.model.ChallengerStatus;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Summary;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A model as the API shows it.
 *
 * @param status {@code learning}, {@code frozen} or {@code clicks-stopped}
 * @param reason why it is not learning, if it is not
 */
record ModelView(
        String name,
        long version,
        String status,
        @Nullable String reason,
        Map<String, Object> settings,
        @JsonUnwrapped Summary summary,
        boolean frozen,
        long memoryBytes,
        long evictions,
        Join join,
        List<Challenger> challengers) {

    /** A model that is {@code loading} or has {@code failed}, of which no more is known. */
    record Absent(String name, String status, @Nullable String reason) {}

    record Join(
            long pending,
            long waitingClicks,
            long joined,
            long late,
            long orphans,
            long withheld,
            @Nullable Double lateShare,
            List<Delay> delays) {}

    /** Clicks that came later than the bin before, and within this many seconds. The last bin has no end. */
    record Delay(@Nullable Long upToSeconds, long clicks) {}

    record Challenger(
            String name,
            Map<String, Object> settings,
            long examples,
            PairedDifference.@Nullable Interval difference,
            String verdict) {
        static Challenger of(ChallengerStatus it) {
            return new Challenger(it.name(), it.settings(), it.examples(), it.difference(), it.verdict());
        }
    }

    static ModelView of(LiveModel live) {
        Model model = live.model();
        ModelStatus status = model.status();
        long missing = Math.round(status.join().missingClicks());
        String reason = status.frozen()
                ? "it has been frozen, and scores examples without learning them"
                : missing == 0
                        ? null
                        : "no click has come where about " + missing
                                + " were expected, so impressions are not being learned until clicks resume";
        return new ModelView(
                live.name(),
                status.version(),
                status.frozen() ? "frozen" : missing > 0 ? "clicks-stopped" : "learning",
                reason,
                status.settings().document(),
                Summary.of(model, live.regret().latest()),
                status.frozen(),
                status.memoryBytes(),
                status.evictions(),
                join(status.join()),
                status.challengers().stream().map(Challenger::of).toList());
    }

    static Object orAbsent(LiveModel live) {
        LiveModel.Health health = live.health();
        return health.serving()
                ? of(live)
                : new Absent(live.name(), health.failure() == null ? "loading" : "failed", health.failure());
    }

    private static Join join(JoinStatus join) {
        List<Long> edges = JoinStatus.DELAY_EDGES_SECONDS;
        long clicks = join.joined() + join.late();
        return new Join(
                join.pending(),
                join.waitingClicks(),
                join.joined(),
                join.late(),
                join.orphans(),
                join.withheld(),
                clicks == 0 ? null : (double) join.late() / (double) clicks,
                IntStream.rangeClosed(0, edges.size())
                        .mapToObj(bin -> new Delay(bin < edges.size() ? edges.get(bin) : null, join.delays()[bin]))
                        .toList());
    }
}
