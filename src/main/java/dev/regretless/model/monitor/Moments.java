package dev.regretless.model.monitor;

import dev.regretless.measure.ScoreSums;
import dev.regretless.measure.anomaly.Period;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * The clicks of each two seconds of the latest hours, by arrival. They tell where an anomaly really begins and ends.
 */
final class Moments {
    static final long MILLIS = 2000;
    private static final int KEPT = 4096;
    private static final int MOMENT_BYTES = 64;
    private static final long MINUTE = 60_000;

    /** The rate within the edges and the edges are each found from the other, so many times. */
    private static final int ROUNDS = 3;

    private final List<Moment> moments = new ArrayList<>();
    private int lastFound;

    private static final class Moment {
        final long start;
        final long afterVersion;
        long firstImpression;
        double weight;
        double clicks;

        Moment(long start, long afterVersion, long firstImpression) {
            this.start = start;
            this.afterVersion = afterVersion;
            this.firstImpression = firstImpression;
        }

        /** Whether it began no later than the row with a key that {@link RowObserver#scored} describes. */
        boolean precedes(long key) {
            return key >= 0 ? afterVersion < key : firstImpression <= -1 - key;
        }
    }

    void begin(long time, long version, long impressions) {
        long start = time - Math.floorMod(time, MILLIS);
        Moment last = moments.isEmpty() ? null : moments.get(moments.size() - 1);
        if (last != null && start <= last.start) {
            return;
        } else if (last != null && last.afterVersion == version) {
            moments.remove(moments.size() - 1);
        }
        while (!moments.isEmpty() && moments.get(0).start <= start - KEPT * MILLIS) {
            moments.remove(0);
        }
        moments.add(new Moment(start, version, impressions));
        lastFound = Math.min(lastFound, moments.size() - 1);
    }

    void add(ScoreSums row, long key) {
        while (lastFound + 1 < moments.size() && moments.get(lastFound + 1).precedes(key)) {
            lastFound++;
        }
        while (lastFound > 0 && !moments.get(lastFound).precedes(key)) {
            lastFound--;
        }
        if (moments.get(lastFound).precedes(key)) {
            moments.get(lastFound).weight += row.weight();
            moments.get(lastFound).clicks += row.clicks();
        }
    }

    void forgetImpressions() {
        moments.forEach(moment -> moment.firstImpression = 0);
    }

    /** Returns the version before the first moment that reaches past a time, if the moments go back so far. */
    OptionalLong versionAt(long time) {
        return moments.isEmpty() || moments.get(0).start > time
                ? OptionalLong.empty()
                : moments.stream()
                        .filter(it -> it.start + MILLIS > time)
                        .mapToLong(it -> it.afterVersion)
                        .findFirst();
    }

    /** Returns the stretch around some minutes that is likeliest to have had another click rate than the usual. */
    Period edgesOf(Period minutes, double usualRate) {
        int from = (int) moments.stream()
                .filter(it -> it.start < minutes.from() - MINUTE)
                .count();
        int to = (int)
                moments.stream().filter(it -> it.start < minutes.to() + MINUTE).count();
        if (from == to || moments.get(0).afterVersion > minutes.afterVersion()) {
            return minutes;
        }
        int[] best = {from, to};
        double rate = minutes.sums().rate();
        for (int round = 0; round < ROUNDS; round++) {
            best = likeliest(from, to, Math.max(rate, usualRate / 100), usualRate);
            List<Moment> within = moments.subList(best[0], best[1]);
            rate = within.stream().mapToDouble(it -> it.clicks).sum()
                    / within.stream().mapToDouble(it -> it.weight).sum();
        }
        if (best[0] == best[1]) {
            return minutes;
        }
        long after = moments.get(best[0]).afterVersion;
        long through = best[1] < moments.size()
                ? moments.get(best[1]).afterVersion
                : Math.max(minutes.throughVersion(), moments.get(best[1] - 1).afterVersion);
        // An edge that has no event between it and the minute's is the minute's.
        return minutes.between(
                after == minutes.afterVersion() ? minutes.from() : moments.get(best[0]).start,
                through == minutes.throughVersion() ? minutes.to() : moments.get(best[1] - 1).start + MILLIS,
                after,
                through);
    }

    /** Kadane's search, for the run with the highest Poisson log-likelihood ratio. */
    private int[] likeliest(int from, int to, double rate, double usualRate) {
        int[] best = {from, from};
        double most = 0;
        double sum = 0;
        for (int at = from, first = from; at < to; at++) {
            sum += moments.get(at).clicks * StrictMath.log(rate / usualRate)
                    - moments.get(at).weight * (rate - usualRate);
            if (sum <= 0) {
                sum = 0;
                first = at + 1;
            } else if (sum > most) {
                most = sum;
                best = new int[] {first, at + 1};
            }
        }
        return best;
    }

    long bytes() {
        return (long) MOMENT_BYTES * moments.size();
    }

    void write(StateSink out) {
        out.putLong(moments.size());
        for (Moment it : moments) {
            out.putLongs(new long[] {it.start, it.afterVersion, it.firstImpression});
            out.putDoubles(new double[] {it.weight, it.clicks});
        }
    }

    void read(StateReader in) throws IOException {
        for (int left = in.getCount(KEPT); left > 0; left--) {
            var moment = new Moment(in.getLong(), in.getTotal(), in.getTotal());
            moment.weight = in.getSum();
            moment.clicks = in.getSum();
            moments.add(moment);
        }
    }
}
