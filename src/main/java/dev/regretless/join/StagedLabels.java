package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Hashes;
import dev.regretless.join.Impressions.Fact;
import dev.regretless.join.Runs.Run;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * Turns impressions into labelled rows, in such a way that clicks and non-clicks reach the learner at the same pace,
 * however late a row's clicks come.
 *
 * <p>Let a row have the rate p, and let F and F' be the shares of its clicks that come before and by the end of a
 * stage. When the stage ends, the row is learned as a click if it had one in it. If it has had none yet, it is learned
 * as a non-click with the chance F' − F, and with the weight (1 − p) / (1 − pF'), which is the chance that no click is
 * still to come (Yasui et al. 2020). The window is the first stage. Each stage is unbiased by itself, so later ones may
 * be sampled or left out. Both labels then weigh more, so that the meters still describe all the traffic. Conversions
 * are too rare for that: heavy ones pull their price down, so there the meters describe the sample.
 *
 * <p>One draw for each id decides all its stages, so a row is a non-click about once.
 */
final class StagedLabels {
    private static final int STAGES = DelayStages.COUNT;
    private static final long DRAW_SALT = Hashes.of("stage");
    private static final double MAX_WEIGHT = 10;
    private static final double MOST = 0.9;
    private static final double MAX_WEIGHTING_PROBABILITY = 0.9;

    /** No row is followed while a smaller share of the clicks is late. */
    private static final double LEAST_LATE_SHARE = 0.02;

    /** A stage teaches nothing if clicks were lost for over one part in this many of its length. */
    private static final int LOST_PARTS = 16;

    private final JoinState join;
    private final FollowedRows followed = new FollowedRows();
    private final Example late = new Example();
    private final double[] before = new double[STAGES + 1];
    private RowDelays delays = new RowDelays();

    /** For each stage: for how long clicks were lost while its rows were in it, and the clock when that last was. */
    private final long[] lost = new long[STAGES];

    private long lostAt;

    /** The clock of the last run that left. */
    private long clock;

    StagedLabels(JoinState join) {
        this.join = join;
    }

    FollowedRows followed() {
        return followed;
    }

    /** Takes an impression that is leaving its window, with its features. */
    void release(long entry, Example row, Run run, ClickJoin.Sink sink) {
        Impressions impressions = join.impressions;
        int first = join.firstLateStage(entry);
        double score = impressions.probability(entry);
        double p = Math.min(
                MAX_WEIGHTING_PROBABILITY,
                Double.isNaN(run.score + score) ? join.lateClicks.correction(first) * join.rate() : score);
        boolean scoreOnly = impressions.has(entry, Fact.SCORE_ONLY);
        row.setTime(impressions.get(entry, Fact.TIME));
        row.setServed(Double.isNaN(row.served()) ? score : row.served());
        if (!row.labelled()) {
            row.setLabel(impressions.isClicked(entry));
        }
        if (depth() > first && !scoreOnly && join.settings.samples(row.id()) && followed.samples(row.id(), 0)) {
            var kept = new FollowedRows.Row(row.id(), entry, run.clock, p, first, ExampleBatch.pack(row));
            kept.clickStage = impressions.clickStage(entry);
            followed.add(kept, 0, maxBytes());
        }
        double weight = weigh(row, first);
        double otherWeight = nonClickWeight(row.id(), 0, before[first], weight, p) / join.settings.downsample();
        teach(row, weight, otherWeight, score, entry, scoreOnly, sink);
    }

    /** Ends the stages that the followed rows have lived through, once a run has left. */
    void advance(Run run, ClickJoin.Sink sink) {
        DelayStages stages = join.settings.stages();
        boolean dropping = join.guard.isDropping();
        for (int stage = 0; stage < STAGES; stage++) {
            lost[stage] =
                    run.clock - lostAt > stages.end(stage) - stages.start(stage) + stages.window() ? 0 : lost[stage];
            lost[stage] += dropping ? run.clock - clock : 0;
        }
        lostAt = dropping ? run.clock : lostAt;
        clock = run.clock;
        for (int stage = 0; stage < STAGES; stage++) {
            boolean whole = LOST_PARTS * lost[stage] <= stages.end(stage) - stages.start(stage);
            followed.end(stage, clock - stages.end(stage), depth(), maxBytes(), row -> {
                if (whole && row.stage >= row.firstStage) {
                    endStage(row, sink);
                }
            });
        }
    }

    private void endStage(FollowedRows.Row row, ClickJoin.Sink sink) {
        int stage = row.stage;
        ExampleBatch.unpack(row.packed, late).setLabel(row.clickStage == stage);
        if (row.clickStage >= stage && teachesLaterStages()) {
            double weight = weigh(late, row.firstStage);
            double otherWeight = nonClickWeight(row.id, before[stage], before[stage + 1], weight, row.score);
            // The last stage of the learner compares scores of one age, so an old one is of no use to it.
            teach(late, weight, otherWeight, Double.NaN, row.entry, false, sink);
        }
        if (row.clickStage <= stage) {
            delays.learn(late.features(), stage, row.clickStage == stage);
        }
    }

    /** While clicks are about equally late for all rows, the window alone teaches as much, and sooner. */
    private boolean teachesLaterStages() {
        return join.settings.conversions() || delays.differ();
    }

    /** Fills in {@link #before} for a row, and returns the weight of its labels, or 0 if it is left out. */
    private double weigh(Example row, int firstStage) {
        delays.shares(row.features(), join.lateClicks, join.settings, before);
        if (join.settings.conversions()) {
            return isSampledThroughout(row.id()) ? 1 : 0;
        }
        double learned = before[firstStage];
        double share = 1;
        for (int stage = 0, depth = teachesLaterStages() ? depth() : 0; stage < depth; stage++) {
            share = Math.min(share, followed.share(stage));
            learned +=
                    stage < firstStage ? 0 : (before[stage + 1] - before[stage]) * share * join.settings.downsample();
        }
        return Math.min(MAX_WEIGHT, 1 / learned);
    }

    /**
     * Whether a row is in the sample of each stage until most of its conversions have come. Were a slow row's first
     * stages learned in full beside a thin sample of the rest, its price would rest on their tiny shares, which are the
     * least sure.
     */
    private boolean isSampledThroughout(long id) {
        for (int stage = 0, depth = depth(); stage < depth && before[stage] < MOST; stage++) {
            if (!followed.samples(id, stage)) {
                return false;
            }
        }
        return true;
    }

    /** Returns 0 if the row is not drawn for the part of its delay between two shares of its clicks. */
    private static double nonClickWeight(long id, double from, double to, double weight, double p) {
        double draw = Hashes.uniform(id, DRAW_SALT);
        return (Math.ceil(to * weight - draw) - Math.ceil(from * weight - draw)) * (1 - p) / (1 - p * to);
    }

    private void teach(
            Example row,
            double weight,
            double otherWeight,
            double score,
            long entry,
            boolean scoreOnly,
            ClickJoin.Sink sink) {
        if (row.click() ? weight > 0 : otherWeight > 0) {
            double own = row.weight();
            row.setWeight(own * weight);
            if (row.click() && Double.isNaN(row.value())) {
                row.setValue(join.values.of(row.id()));
            }
            // Labelled examples have their versions as keys, and those are positive.
            sink.accept(row, own * otherWeight, score, -1 - entry, scoreOnly);
        }
    }

    /** Notes a click on a followed row. It counts in the stage that its delay says, unless that has ended. */
    void addClick(long id, int stage) {
        FollowedRows.Row row = followed.find(id);
        if (row != null && row.clickStage == FollowedRows.NO_CLICK) {
            row.clickStage = Math.max(stage, Math.max(row.stage, row.firstStage));
        }
    }

    /** How many stages rows are followed through: one more than have had clicks, so that the next can be measured. */
    private int depth() {
        return lateShare() < LEAST_LATE_SHARE ? 0 : Math.min(STAGES, join.lateClicks.reach() + 1);
    }

    private long maxBytes() {
        return (long) (lateShare() * (double) join.settings.followedBytes());
    }

    /** The ladder knows nothing of a stage until it has ended once, so the clicks that have come count too. */
    private double lateShare() {
        double late = join.counts.estimatedLate;
        return Math.max(1 - 1 / join.lateClicks.correction(0), late / (1 + late + (double) join.counts.joined));
    }

    /** Gives up the rows and their delays, for when the stages have changed. */
    void reset() {
        followed.clear();
        delays = new RowDelays();
    }

    /** Takes what another has learned of the delays. The other must not be used afterwards. */
    void takeDelaysOf(StagedLabels other) {
        delays = other.delays;
    }

    long bytes() {
        return followed.bytes() + delays.bytes();
    }

    void write(StateSink out) {
        followed.write(out);
        delays.write(out);
        out.putLongs(lost);
        out.putLongs(new long[] {lostAt, clock});
    }

    void read(StateReader in) throws IOException {
        followed.read(in);
        delays.read(in);
        System.arraycopy(in.getLongs(STAGES), 0, lost, 0, STAGES);
        lostAt = in.getTotal();
        clock = in.getTotal();
    }
}
