package dev.regretless.server.metrics;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.distribution.HistogramSnapshot;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The requests that this process has answered for one model, or for none. */
public final class Traffic {
    private static final Duration[] BUCKETS = LongStream.of(
                    50, 100, 250, 500, 1000, 2500, 5000, 10_000, 25_000, 50_000, 100_000, 250_000, 1_000_000, 5_000_000)
            .mapToObj(micros -> Duration.ofNanos(1000 * micros))
            .toArray(Duration[]::new);

    private final MeterGroup group;
    private final LongAdder predictions = new LongAdder();
    private final Map<RejectionLabel, LongAdder> rejected = new EnumMap<>(RejectionLabel.class);
    private final Map<Operation, Timer> timers = new ConcurrentHashMap<>();

    /** Counts since the process started. */
    public record Totals(long predictions, long rejected, long predictRequests, List<Bucket> predictLatency) {}

    /** How many requests took at most this long. */
    public record Bucket(double seconds, long requests) {}

    Traffic(MeterGroup group) {
        this.group = group;
        group.counter("predictions", "Probabilities returned", predictions::doubleValue);
        for (RejectionLabel reason : RejectionLabel.values()) {
            var count = new LongAdder();
            rejected.put(reason, count);
            group.counter("rejected", "Requests not carried out", count::doubleValue, "reason", label(reason));
        }
    }

    public void predicted(int probabilities) {
        predictions.add(probabilities);
    }

    public void answered(Operation operation, int status, long nanos) {
        if (status >= 400) {
            requireNonNull(rejected.get(RejectionLabel.of(status))).increment();
        }
        Timer timer = timers.get(operation);
        if (timer == null) {
            timer = timers.computeIfAbsent(
                    operation,
                    first -> group.timer("request", "Time to answer a request", BUCKETS, "operation", label(first)));
        }
        if (timer != null) {
            timer.record(nanos, TimeUnit.NANOSECONDS);
        }
    }

    public Totals totals() {
        Timer timer = timers.get(Operation.PREDICT);
        HistogramSnapshot times = timer == null ? HistogramSnapshot.empty(0, 0, 0) : timer.takeSnapshot();
        return new Totals(
                predictions.sum(),
                rejected.values().stream().mapToLong(LongAdder::sum).sum(),
                times.count(),
                Stream.of(times.histogramCounts())
                        .map(upTo -> new Bucket(upTo.bucket(TimeUnit.SECONDS), (long) upTo.count()))
                        .toList());
    }

    private static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
