package dev.regretless.join;

import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Estimates in which {@link DelayStages} the clicks of all the traffic come, by the chain-ladder method that insurers
 * use for late claims. It needs only ids, so it sees far more clicks than {@link RowDelays} does.
 *
 * <p>Learned impressions are grouped in <em>cohorts</em>. When a cohort has lived through a stage, its clicks in that
 * stage are compared with those it had before. The product of these growth factors is all clicks over those in the
 * window. Only cohorts that have completed a stage count towards it, so changing traffic does not distort the estimate.
 *
 * <p>A cohort that was held has already collected the clicks of its first stages. It starts at a later stage, and needs
 * only the factors from there on.
 */
final class LateClicks {
    private static final int STAGES = DelayStages.COUNT;
    private static final int MAX_COHORTS = 1024;

    /** A new cohort lasts half a window. Older ones merge, until so many span the age at which their stage begins. */
    private static final int COHORTS_AN_AGE = 16;

    /** A factor that rests on fewer clicks is shrunk towards 1, since one that is too high would overbid. */
    private static final double ENOUGH_CLICKS = 200;

    /** A stage counts as measured once it rests on this many clicks. */
    private static final double FIRST_CLICKS = 30;

    private static final double MAX_CORRECTION = 1000;

    /** A factor's memory lasts for at least this many clicks, and for at least so many times its stage's age. */
    private static final double MEMORY_CLICKS = 2000;

    private static final double MEMORY_AGES = 4;

    /** For each stage, fading sums of the clicks in it and of the clicks before it. */
    private final double[] within = new double[STAGES];

    private final double[] before = new double[STAGES];

    /** The product of the factors from each stage on. */
    private final double[] corrections = new double[STAGES + 1];

    private final TreeMap<Long, Cohort> byFirstEntry = new TreeMap<>();
    private @Nullable Cohort newest;

    /** The stage after the latest that has had a click. */
    private int reach;

    private int measured;

    private static final class Cohort {
        final double[] late = new double[STAGES];

        /** The clock of its first run, and that of the first run of the newest cohort that it has taken in. */
        long since;

        long clock;
        int nextStage;
        double clicks;
    }

    LateClicks() {
        multiplyFactors();
    }

    /** All clicks over those that have come before a stage. */
    double correction(int stage) {
        return corrections[stage];
    }

    /** The share of the clicks up to a stage's end that come within it. */
    double hazard(int stage) {
        return 1 - corrections[stage + 1] / corrections[stage];
    }

    /** The stage after the latest that has had a click. */
    int reach() {
        return reach;
    }

    /** The stage after the latest that enough clicks have lived through. */
    int measured() {
        return measured;
    }

    /** The window that would catch a share of all clicks, or 0 if the present one does. */
    long windowFor(double share, DelayStages stages) {
        int stage = 0;
        while (corrections[stage] * share > 1) {
            stage++;
        }
        return stage == 0 ? 0 : stages.window() + stages.start(stage);
    }

    /**
     * Takes factors that were measured over other stages, by interpolation. They count for few clicks, so that new
     * measurements soon replace them. Clicks between a shorter window and the old one have yet to be measured.
     */
    void carryOver(LateClicks from, DelayStages old, DelayStages stages) {
        double[] factors = new double[STAGES];
        Arrays.setAll(
                factors,
                stage -> from.correctionAt(stages.window() + stages.start(stage), old)
                        / from.correctionAt(stages.window() + stages.end(stage), old));
        int known = from.measured();
        reach = 0;
        for (int stage = 0; stage < STAGES; stage++) {
            long end = stages.window() + stages.end(stage);
            boolean measured = end > old.window() && end <= old.window() + old.start(known);
            before[stage] = factors[stage] > 1 || measured ? ENOUGH_CLICKS : 0;
            within[stage] = before[stage] * (factors[stage] - 1);
            reach = factors[stage] > 1 ? stage + 1 : reach;
        }
        forgetCohorts();
        multiplyFactors();
    }

    /** Gives up the measurements that are under way, and keeps the factors. */
    void forgetCohorts() {
        byFirstEntry.clear();
        newest = null;
    }

    private double correctionAt(long delay, DelayStages stages) {
        int stage = stages.of(delay);
        double passed = (double) (delay - stages.window() - stages.start(stage))
                / (double) Math.max(1, stages.end(stage) - stages.start(stage));
        return passed >= 1
                ? corrections[stage + 1]
                : corrections[stage] + Math.max(0, passed) * (corrections[stage + 1] - corrections[stage]);
    }

    /** The first entry whose late click can still be counted. */
    long firstEntry() {
        return byFirstEntry.isEmpty() ? Long.MAX_VALUE : byFirstEntry.firstKey();
    }

    /** Adds an impression that has left its window. {@code clock} is that of its run. */
    void addReleased(long entry, long clock, int firstStage, boolean clicked, DelayStages stages) {
        Cohort cohort = newest;
        if (cohort == null || cohort.nextStage != firstStage || 2 * (clock - cohort.clock) >= stages.window()) {
            completeStages(clock, stages, true);
            cohort = new Cohort();
            cohort.since = clock;
            cohort.clock = clock;
            cohort.nextStage = firstStage;
            byFirstEntry.put(entry, cohort);
            newest = cohort;
        }
        cohort.clicks += clicked ? 1 : 0;
    }

    /** Adds a late click on an impression that has left. {@code weight} is how many it stands for. */
    void addLate(long entry, int stage, double weight) {
        Map.Entry<Long, Cohort> found = byFirstEntry.floorEntry(entry);
        if (found != null && found.getValue().nextStage < STAGES) {
            int counted = Math.max(stage, found.getValue().nextStage);
            found.getValue().late[counted] += weight;
            reach = Math.max(reach, counted + 1);
        }
    }

    /** How long traffic has run since an impression that has left, to within its cohort's length. */
    long ageOf(long entry, long clock) {
        Map.Entry<Long, Cohort> found = byFirstEntry.floorEntry(entry);
        return found == null ? 0 : clock - found.getValue().since;
    }

    /**
     * Moves every cohort past the stages that it has lived through, by the clock of the run that is leaving. While
     * clicks are being lost, nothing is recorded.
     */
    void completeStages(long clock, DelayStages stages, boolean record) {
        newest = null;
        Cohort older = null;
        for (Iterator<Cohort> cohorts = byFirstEntry.values().iterator(); cohorts.hasNext(); ) {
            Cohort cohort = cohorts.next();
            long overdue = clock - cohort.clock - stages.window() / 2;
            for (; cohort.nextStage < STAGES && overdue >= stages.end(cohort.nextStage); cohort.nextStage++) {
                if (record) {
                    record(cohort, stages);
                }
                cohort.clicks += cohort.late[cohort.nextStage];
            }
            if (older != null
                    && older.nextStage == cohort.nextStage
                    && COHORTS_AN_AGE * (cohort.clock - older.since) <= stages.start(cohort.nextStage)) {
                older.clock = cohort.clock;
                older.clicks += cohort.clicks;
                Vectors.addScaled(older.late, 1, cohort.late);
                cohorts.remove();
            } else {
                older = cohort;
            }
        }
        while (!byFirstEntry.isEmpty()
                && (byFirstEntry.size() >= MAX_COHORTS
                        || byFirstEntry.firstEntry().getValue().nextStage == STAGES)) {
            byFirstEntry.pollFirstEntry();
        }
        multiplyFactors();
    }

    private void record(Cohort cohort, DelayStages stages) {
        int stage = cohort.nextStage;
        double ages = ((double) (cohort.clock - cohort.since) + (double) stages.window() / 2)
                / (double) (stages.window() + stages.end(stage));
        double kept = 1 - Math.min(cohort.clicks / MEMORY_CLICKS, ages / MEMORY_AGES);
        within[stage] = within[stage] * kept + cohort.late[stage];
        before[stage] = before[stage] * kept + cohort.clicks;
    }

    private void multiplyFactors() {
        corrections[STAGES] = 1;
        measured = 0;
        for (int stage = STAGES - 1; stage >= 0; stage--) {
            double factor = 1 + within[stage] / Math.max(ENOUGH_CLICKS, before[stage]);
            corrections[stage] = Math.min(MAX_CORRECTION, corrections[stage + 1] * factor);
            measured = measured == 0 && within[stage] + before[stage] >= FIRST_CLICKS ? stage + 1 : measured;
        }
    }

    long bytes() {
        return 300L * byFirstEntry.size();
    }

    void write(StateSink out) {
        out.putDoubles(within);
        out.putDoubles(before);
        out.putLong(reach);
        out.putLong(byFirstEntry.size());
        byFirstEntry.forEach((first, cohort) -> {
            out.putLongs(new long[] {first, cohort.since, cohort.clock, cohort.nextStage});
            out.putDouble(cohort.clicks);
            out.putDoubles(cohort.late);
        });
        out.putBoolean(newest != null);
    }

    void read(StateReader in) throws IOException {
        in.getSums(within);
        in.getSums(before);
        reach = in.getCount(STAGES);
        for (int left = in.getCount(MAX_COHORTS); left > 0; left--) {
            var cohort = new Cohort();
            byFirstEntry.put(in.getLong(), cohort);
            cohort.since = in.getLong();
            cohort.clock = in.getLong();
            cohort.nextStage = in.getCount(STAGES);
            StateReader.require(cohort.since <= cohort.clock, "its late clicks do not add up");
            cohort.clicks = in.getSum();
            in.getSums(cohort.late);
            newest = cohort;
        }
        newest = in.getBoolean() ? newest : null;
        multiplyFactors();
    }
}
