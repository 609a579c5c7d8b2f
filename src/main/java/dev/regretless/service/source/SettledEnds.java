package dev.regretless.service.source;

import dev.regretless.feature.Feed;
import dev.regretless.log.Topic;
import java.time.Duration;
import java.util.List;

/**
 * Where a topic's partitions ended a moment ago. Old clicks are taken only up to there. While a backfill is being
 * written, one partition may get hours of clicks just before the others, which would pass for quiet meanwhile.
 */
final class SettledEnds {
    private static final Duration SETTLING = Duration.ofMillis(500);

    private final Feed feed;
    private List<Long> settled = List.of();
    private List<Long> settling = List.of();
    private long since = System.nanoTime() - SETTLING.toNanos();

    SettledEnds(Feed feed) {
        this.feed = feed;
    }

    void observe(Topic.Extent extent) {
        if (System.nanoTime() - since >= SETTLING.toNanos()) {
            settled = settling;
            settling = extent.ends();
            since = System.nanoTime();
        }
    }

    long of(int partition) {
        return feed != Feed.CLICKS ? Long.MAX_VALUE : partition < settled.size() ? settled.get(partition) : 0;
    }
}
