package dev.regretless.server.metrics;

import static java.util.Objects.requireNonNull;

import dev.regretless.engine.RecentRefusals;
import dev.regretless.follow.WeightsFeed;
import dev.regretless.input.Reason;
import dev.regretless.service.view.TrafficView;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.distribution.HistogramSnapshot;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts and times the requests that this process answers for one model, or those that name no existing model. */
public final class Traffic {
    private static final Duration[] BUCKETS = LongStream.of(
                    50, 100, 250, 500, 1000, 2500, 5000, 10_000, 25_000, 50_000, 100_000, 250_000, 1_000_000, 5_000_000)
            .mapToObj(micros -> Duration.ofNanos(1000 * micros))
            .toArray(Duration[]::new);

    /** A caller who has no key or the wrong route must not be able to make a model look unhealthy. */
    private static final Set<Reason> NOT_THE_MODELS =
            EnumSet.of(Reason.UNAUTHENTICATED, Reason.FORBIDDEN, Reason.NOT_FOUND, Reason.METHOD_NOT_ALLOWED);

    private final MeterGroup group;
    private final @Nullable RecentRefusals refusals;
    private final LongAdder predictions = new LongAdder();
    private final Map<String, LongAdder> rejectedByLabel = new HashMap<>();
    private final Map<Operation, Timer> timers = new ConcurrentHashMap<>();

    Traffic(MeterGroup group, @Nullable RecentRefusals refusals) {
        this.refusals = refusals;
        this.group = group;
        group.counter("predictions", "Probabilities returned", predictions::doubleValue);
        Stream.of(Reason.values()).map(Reason::label).distinct().forEach(label -> {
            var count = new LongAdder();
            rejectedByLabel.put(label, count);
            group.counter("rejected", "Requests not carried out", count::doubleValue, "reason", label);
        });
    }

    void predicted(int probabilities) {
        predictions.add(probabilities);
    }

    public void answered(Operation operation, int status, long nanos) {
        if (status >= 400) {
            requireNonNull(rejectedByLabel.get(Reason.ofStatus(status).label())).increment();
        }
        if (refusals != null && operation != Operation.ADMIN && operation != Operation.EXPLAIN) {
            if (status < 400) {
                refusals.addSuccess(operation.label());
            } else if (!NOT_THE_MODELS.contains(Reason.ofStatus(status))) {
                refusals.addRefusal(operation.label(), status);
            }
        }
        // A plain get comes first, because computeIfAbsent may lock even when the timer exists.
        Timer timer = timers.get(operation);
        if (timer == null) {
            timer = timers.computeIfAbsent(
                    operation,
                    first -> group.timer("request", "Time to answer a request", BUCKETS, "operation", first.label()));
        }
        if (timer != null) {
            timer.record(nanos, TimeUnit.NANOSECONDS);
        }
    }

    public TrafficView view(WeightsFeed feed) {
        Timer timer = timers.get(Operation.PREDICT);
        HistogramSnapshot times = timer == null ? HistogramSnapshot.empty(0, 0, 0) : timer.takeSnapshot();
        return new TrafficView(
                predictions.sum(),
                rejectedByLabel.values().stream().mapToLong(LongAdder::sum).sum(),
                times.count(),
                Stream.of(times.histogramCounts())
                        .map(upTo -> new TrafficView.Bucket(upTo.bucket(TimeUnit.SECONDS), (long) upTo.count()))
                        .toList(),
                feed.followers(),
                feed.bytesSent(),
                feed.copiesSent());
    }
}
