package dev.regretless.service.view;

import dev.regretless.input.Options;
import dev.regretless.join.FeedStatus;
import dev.regretless.join.JoinStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of a {@link FeedStatus}, which describes the figures.
 *
 * @param missingClicks the clicks that were expected and have not come, while that is a fault
 */
public record FeedsView(
        List<String> faults,
        double clickLagSeconds,
        long held,
        long missingClicks,
        double lateShare,
        double correction,
        @Nullable Double windowFor99PercentSeconds,
        double unseenDelaySeconds,
        long futureTimes) {

    static FeedsView of(JoinStatus join) {
        FeedStatus feeds = join.feeds();
        return new FeedsView(
                feeds.faults().stream().map(Options::spelling).toList(),
                (double) feeds.clickLagMillis() / 1000,
                feeds.held(),
                Math.round(Math.max(join.missingClicks(), feeds.shortfall())),
                feeds.lateShare(),
                feeds.correction(),
                feeds.windowFor99Millis() == 0 ? null : (double) feeds.windowFor99Millis() / 1000,
                (double) feeds.unseenDelayMillis() / 1000,
                feeds.futureTimes());
    }
}
