package dev.regretless.engine;

import static java.util.Objects.requireNonNull;

import dev.regretless.join.JoinStatus;
import dev.regretless.measure.Tally;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a model does while this process serves it. The model's own sums cannot be counters: recovery would add to
 * them, and a rollback would lower them.
 */
public final class ProcessCounters {
    /**
     * What is counted. The first four are weighted, and three of them are kept for each bin of {@link
     * Tally#BIN_EDGES}.
     */
    public enum Count {
        EXAMPLES,
        CLICKS,
        PREDICTED_CLICKS,
        LOG_LOSS,
        EVICTIONS,
        JOINED,
        LATE,
        ORPHANS,
        WITHHELD,
        FUTURE_TIMES,
        /** By the bins of {@link JoinStatus#DELAY_EDGES_SECONDS}. */
        DELAYS
    }

    private final Map<Count, double[]> totals = new EnumMap<>(Count.class);
    private Map<Count, double[]> last = Map.of();
    private @Nullable Model model;
    private @Nullable ModelStatus counted;

    ProcessCounters() {}

    /** The sum over the bins from {@code from} up to {@code to}. */
    public synchronized double total(Count count, int from, int to) {
        update();
        double[] bins = totals.getOrDefault(count, new double[0]);
        return Arrays.stream(bins).limit(to).skip(from).reduce(0, Double::sum);
    }

    /** Counts what this model does from now on, or nothing. */
    synchronized void countFrom(@Nullable Model next) {
        update();
        model = next;
        counted = next == null ? null : next.status();
        last = counted == null ? Map.of() : sums(counted);
    }

    /** Counts for another model, if it is counting for any. */
    synchronized void replace(Model next) {
        countFrom(model == null ? null : next);
    }

    @SuppressWarnings("ReferenceEquality")
    private void update() {
        ModelStatus status = model == null ? null : model.status();
        if (status == null || status == counted) {
            return;
        }
        Map<Count, double[]> now = sums(status);
        now.forEach((count, sums) -> {
            double[] total = totals.computeIfAbsent(count, unseen -> new double[sums.length]);
            double[] before = requireNonNull(last.get(count));
            Arrays.setAll(total, bin -> total[bin] + Math.max(0, sums[bin] - before[bin]));
        });
        counted = status;
        last = now;
    }

    private static Map<Count, double[]> sums(ModelStatus status) {
        List<Tally.Bin> bins = status.tally().bins();
        JoinStatus join = status.join();
        var sums = new EnumMap<Count, double[]>(Count.class);
        sums.put(Count.EXAMPLES, bins.stream().mapToDouble(Tally.Bin::examples).toArray());
        sums.put(Count.CLICKS, bins.stream().mapToDouble(Tally.Bin::clicks).toArray());
        sums.put(
                Count.PREDICTED_CLICKS,
                bins.stream().mapToDouble(Tally.Bin::predictedClicks).toArray());
        sums.put(Count.LOG_LOSS, new double[] {status.tally().loss()});
        sums.put(Count.EVICTIONS, one(status.evictions()));
        sums.put(Count.JOINED, one(join.joined()));
        sums.put(Count.LATE, one(join.late()));
        sums.put(Count.ORPHANS, one(join.orphans()));
        sums.put(Count.WITHHELD, one(join.withheld()));
        sums.put(Count.FUTURE_TIMES, one(join.feeds().futureTimes()));
        sums.put(Count.DELAYS, Arrays.stream(join.delays()).asDoubleStream().toArray());
        return sums;
    }

    private static double[] one(long count) {
        return new double[] {(double) count};
    }
}
