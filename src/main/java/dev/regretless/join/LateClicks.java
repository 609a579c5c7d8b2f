package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Estimates how many clicks come after the window, by the chain-ladder method that insurers use for late claims.
 *
 * <p>Learned impressions are grouped in <em>cohorts</em> of half a window. The time past the window is cut into bins
 * that double in length, from half a window up to 256. When a cohort has lived through a bin, its clicks in that bin
 * are compared with those it had before. The product of these growth factors is all clicks over those in the window.
 * Only cohorts that have completed a bin count towards it, so changing traffic does not distort the estimate.
 *
 * <p>A cohort that was held has already collected the clicks of its first bins. It starts at a later bin, and needs
 * only the factors from there on.
 */
final class LateClicks {
    static final int BINS = 10;
    private static final int MAX_COHORTS = 1024;
    /** A factor that rests on fewer clicks is shrunk towards 1, since one that is too high would overbid. */
    private static final double ENOUGH_CLICKS = 200;

    private static final double MAX_CORRECTION = 10;

    /** A factor's memory lasts for at least this many clicks, and for at least so many times its bin's age. */
    private static final double MEMORY_CLICKS = 2000;

    private static final double MEMORY_AGES = 4;

    /** For each bin, fading sums of the clicks in it and of the clicks before it. */
    private final double[] within = new double[BINS];

    private final double[] before = new double[BINS];

    /** The product of the factors from each bin on. */
    private final double[] corrections = new double[BINS + 1];

    private final TreeMap<Long, Cohort> byFirstEntry = new TreeMap<>();
    private @Nullable Cohort newest;

    private static final class Cohort {
        final double[] late = new double[BINS];
        /** That of its first run. */
        long clock;

        int nextBin;
        double clicks;
    }

    LateClicks() {
        multiplyFactors();
    }

    /** The bin of a click that came this long after the window. */
    static int binOf(long overdue, long window) {
        int bin = 0;
        while (bin < BINS - 1 && overdue > edge(bin, window)) {
            bin++;
        }
        return bin;
    }

    /** The first bin that an impression has not collected, if clicks counted for this long past its window. */
    static int binAfter(long overtime, long window) {
        // A bin is taken as collected from its middle on.
        int bin = binOf(overtime, window);
        return 2 * overtime > edge(bin, window) + (bin == 0 ? 0 : edge(bin - 1, window)) ? bin + 1 : bin;
    }

    private static long edge(int bin, long window) {
        return (window << bin) / 2;
    }

    /** All clicks over those that have come before a bin. */
    double correction(int bin) {
        return corrections[bin];
    }

    /** The window that would catch a share of all clicks, or 0 if the present one does. */
    long windowFor(double share, long window) {
        int bin = 0;
        while (corrections[bin] * share > 1) {
            bin++;
        }
        return bin == 0 ? 0 : window + edge(bin - 1, window);
    }

    /**
     * Carries the factors over to the bins of another window, by interpolation. They count for few clicks, so that new
     * measurements soon replace them. Clicks between a shorter window and the old one have yet to be measured.
     */
    void changeWindow(long old, long window) {

        double[] factors = new double[BINS];
        Arrays.setAll(
                factors,
                bin -> correctionAt(window + (bin == 0 ? 0 : edge(bin - 1, window)) - old, old)
                        / correctionAt(window + edge(bin, window) - old, old));
        for (int bin = 0; bin < BINS; bin++) {
            before[bin] = factors[bin] > 1 ? ENOUGH_CLICKS : 0;
            within[bin] = before[bin] * (factors[bin] - 1);
        }
        forgetCohorts();
        multiplyFactors();
    }

    /** Gives up the measurements that are under way, and keeps the factors. */
    void forgetCohorts() {
        byFirstEntry.clear();
        newest = null;
    }

    private double correctionAt(long overdue, long window) {
        int bin = binOf(overdue, window);
        long from = bin == 0 ? 0 : edge(bin - 1, window);
        double share =
                Math.max(0, Math.min(1, (double) (overdue - from) / (double) Math.max(1, edge(bin, window) - from)));
        return corrections[bin] + share * (corrections[bin + 1] - corrections[bin]);
    }

    /** The first entry whose late click can still be counted. */
    long firstEntry() {
        return byFirstEntry.isEmpty() ? Long.MAX_VALUE : byFirstEntry.firstKey();
    }

    /** Adds an impression that has been learned. {@code clock} is that of its run. */
    void addLearned(long entry, long clock, int firstBin, boolean clicked, long window) {
        Cohort cohort = newest;
        if (cohort == null || cohort.nextBin != firstBin || 2 * (clock - cohort.clock) >= window) {
            completeBins(clock, window, true);
            cohort = new Cohort();
            cohort.clock = clock;
            cohort.nextBin = firstBin;
            byFirstEntry.put(entry, cohort);
            newest = cohort;
        }
        cohort.clicks += clicked ? 1 : 0;
    }

    /** Adds a late click on a learned impression. {@code weight} is how many it stands for. */
    void addLate(long entry, int bin, double weight) {
        Map.Entry<Long, Cohort> found = byFirstEntry.floorEntry(entry);
        if (found != null && found.getValue().nextBin < BINS) {
            found.getValue().late[Math.min(BINS - 1, Math.max(bin, found.getValue().nextBin))] += weight;
        }
    }

    /** How long traffic has run since a learned impression, to within its cohort's length. */
    long ageOf(long entry, long clock) {
        Map.Entry<Long, Cohort> found = byFirstEntry.floorEntry(entry);
        return found == null ? 0 : clock - found.getValue().clock;
    }

    /**
     * Moves every cohort past the bins that it has lived through, by the clock of the run that is leaving. While clicks
     * are being lost, nothing is recorded.
     */
    void completeBins(long clock, long window, boolean record) {
        newest = null;
        for (Cohort cohort : byFirstEntry.values()) {
            long overdue = clock - cohort.clock - window / 2;
            for (; cohort.nextBin < BINS && overdue >= edge(cohort.nextBin, window); cohort.nextBin++) {
                int bin = cohort.nextBin;
                if (record) {
                    double cohortsAnAge = 2 + (1 << bin);
                    double kept = 1 - Math.min(cohort.clicks / MEMORY_CLICKS, 1 / (MEMORY_AGES * cohortsAnAge));
                    within[bin] = within[bin] * kept + cohort.late[bin];
                    before[bin] = before[bin] * kept + cohort.clicks;
                }
                cohort.clicks += cohort.late[bin];
            }
        }
        while (!byFirstEntry.isEmpty()
                && (byFirstEntry.size() >= MAX_COHORTS
                        || byFirstEntry.firstEntry().getValue().nextBin == BINS)) {
            byFirstEntry.pollFirstEntry();
        }
        multiplyFactors();
    }

    private void multiplyFactors() {
        corrections[BINS] = 1;
        for (int bin = BINS - 1; bin >= 0; bin--) {
            double factor = 1 + within[bin] / Math.max(ENOUGH_CLICKS, before[bin]);
            corrections[bin] = Math.min(MAX_CORRECTION, corrections[bin + 1] * factor);
        }
    }

    long bytes() {
        return 300L * byFirstEntry.size();
    }

    void write(StateSink out) {
        out.putDoubles(within);
        out.putDoubles(before);
        out.putLong(byFirstEntry.size());
        byFirstEntry.forEach((first, cohort) -> {
            out.putLongs(new long[] {first, cohort.clock, cohort.nextBin});
            out.putDouble(cohort.clicks);
            out.putDoubles(cohort.late);
        });
        out.putBoolean(newest != null);
    }

    void read(StateReader in) throws IOException {
        in.getSums(within);
        in.getSums(before);
        for (int left = in.getCount(MAX_COHORTS); left > 0; left--) {
            var cohort = new Cohort();
            byFirstEntry.put(in.getLong(), cohort);
            cohort.clock = in.getLong();

            cohort.nextBin = in.getCount(BINS);
            cohort.clicks = in.getSum();
            in.getSums(cohort.late);
            newest = cohort;
        }
        newest = in.getBoolean() ? newest : null;
        multiplyFactors();
    }
}
