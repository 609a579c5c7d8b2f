package dev.regretless.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.support.Http;
import dev.regretless.support.ServiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Faults of the feeds against a real process, each in a model of its own beside a twin on a clean feed. Every stage
 * lasts until its outcome is there, so a slow machine only takes longer.
 */
@Tag("slow")
class FeedsIT {
    private static final Duration ROUND = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final long THREE_WINDOWS = 3 * LiveFeed.WINDOW_MILLIS;
    private static final int HEALTHY_PAST = 5000;
    private static final int TOLERANCE_PERCENT = 15;

    /** Clicks fall behind by this many milliseconds a round. */
    private static final long DRIFT = 150;

    /** No pause of a busy machine is this long, so nothing is dropped for one. */
    private static final String LONG_WAIT = "2m";

    private LiveFeed clean;
    private LiveFeed cleanTimed;
    private LiveFeed drift;
    private LiveFeed driftTimed;
    private LiveFeed backlog;
    private LiveFeed loss;
    private List<LiveFeed> flowing;
    private long nextRound = System.nanoTime();
    private long lag;

    @Test
    void faultsShowInTheStatusAndLeaveTheProbabilityAlone(@TempDir Path data) throws IOException {
        try (var service = new ServiceProcess(data)) {
            Http http = service.http();
            clean = new LiveFeed(http, "clean", false, LONG_WAIT);
            cleanTimed = new LiveFeed(http, "clean-timed", true, LONG_WAIT);
            drift = new LiveFeed(http, "drift", false, LONG_WAIT);
            driftTimed = new LiveFeed(http, "drift-timed", true, LONG_WAIT);
            backlog = new LiveFeed(http, "backlog", false, LONG_WAIT);
            loss = new LiveFeed(http, "loss", false, "2s");
            flowing = List.of(clean, cleanTimed, drift, driftTimed, backlog, loss);
            runUntil("a healthy past", () -> flowing.stream().allMatch(feed -> feed.learned() >= HEALTHY_PAST));

            runFaults();
            assertThat(drift.statuses).containsAnyOf("clicks-short", "clicks-behind");
            assertThat(driftTimed.statuses).contains("clicks-behind");
            assertThat(driftTimed.look().at("/join/late").asLong())
                    .as("clicks that delivery made late")
                    .isZero();
            assertThat(backlog.statuses).contains("impressions-behind");
            assertThat(loss.look().path("status").asString()).isEqualTo("clicks-short");
            for (LiveFeed whole : List.of(clean, cleanTimed, drift, driftTimed, backlog)) {
                assertThat(whole.dropped()).as("dropped by %s", whole.model).isZero();
            }
            for (LiveFeed healthy : List.of(clean, cleanTimed)) {
                assertThat(healthy.look().path("status").asString()).isEqualTo("learning");
                assertThat(healthy.probability()).isCloseTo(1.0 / LiveFeed.ONE_IN, withinPercentage(TOLERANCE_PERCENT));
            }

            acceptTheLoss(http);
        }
    }

    private void runFaults() {
        flowing.forEach(feed -> feed.statuses.clear());
        loss.deliverOneClickIn(10);
        backlog.stallImpressions(true);
        runUntil("a drift to three windows", () -> {
            lag = Math.min(THREE_WINDOWS, lag + DRIFT);
            drift.delayClicks(lag);
            driftTimed.delayClicks(lag);
            compareWithTwins();
            return lag == THREE_WINDOWS;
        });
        backlog.stallImpressions(false);
        // To hold everything for good would also keep the probability, so learning must get past the worst.
        int past = clean.shown() + 5 * LiveFeed.IMPRESSIONS_A_ROUND;
        runUntil("learning under the faults, and a dropped run", () -> {
            compareWithTwins();
            return Stream.of(drift, driftTimed, backlog).allMatch(feed -> feed.learned() + feed.dropped() >= past)
                    && loss.dropped() > 0;
        });
    }

    private void compareWithTwins() {
        double untimed = clean.probability();
        for (LiveFeed faulty : List.of(drift, driftTimed, backlog, loss)) {
            String status = faulty.look().path("status").asString();
            assertThat(faulty.probability())
                    .as("%s, which is %s after %d impressions", faulty.model, status, faulty.shown())
                    .isCloseTo(
                            faulty.equals(driftTimed) ? cleanTimed.probability() : untimed,
                            withinPercentage(TOLERANCE_PERCENT));
        }
    }

    private void acceptTheLoss(Http http) {
        flowing = List.of(loss);
        long dropped =
                http.post("loss/feeds/accept", "").ok().at("/join/withheld").asLong();
        double before = loss.probability();
        runUntil("the accepted rate", () -> loss.probability() < before / 2);
        assertThat(loss.look().path("status").asString()).isEqualTo("learning");
        assertThat(loss.dropped()).isEqualTo(dropped);
    }

    private void runUntil(String outcome, BooleanSupplier reached) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        do {
            assertThat(deadline - System.nanoTime())
                    .as("time left for %s", outcome)
                    .isPositive();
            LockSupport.parkNanos(nextRound - System.nanoTime());
            nextRound = System.nanoTime() + ROUND.toNanos();
            flowing.forEach(LiveFeed::round);
        } while (!reached.getAsBoolean());
    }
}
