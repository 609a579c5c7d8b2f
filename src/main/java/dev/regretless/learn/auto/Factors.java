package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.learn.Interactions;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Halves;
import dev.regretless.table.SlotReader;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the {@link FactorMachine} learns and whether it is served. A small {@link Blend} of its outputs and the
 * linear model's score gives a correction to the logit. The correction is served only while it clearly lowers the loss.
 *
 * <p>Otherwise predictions do not read the factors at all, and the machine learns from a sample of the rows, within a
 * budget of features a row. The budget shrinks the longer the factors have been of no use, but never to 0.
 */
final class Factors {
    private static final int SCORE = 0;
    private static final int PAIRS = 1;
    private static final int LINEAR = 2;
    private static final int CONSTANT = 3;
    private static final double RECALIBRATION_VARIANCE = 0.01;
    private static final double NEVER = Double.POSITIVE_INFINITY;
    private static final int MAX_BATCH = 16;
    private static final int REVIEW_EVERY = 512;

    private static final double LEAST_SIGNIFICANCE = 3;

    /** The {@link Gain#rate} from which the factors are served. They stay until it has fallen to half of it. */
    private static final double LEAST_RATE = 0.002;

    /** At first every row of up to this many features is learned. Of wider ones, a few features a row on average. */
    private static final double NARROW_ROW = 22;

    private static final double WIDE_ROW_BUDGET = 3;
    private static final double LEAST_PATIENCE = 1.0 / 16;

    /** The budget shrinks once the factors have been of no use for this much Fisher information. */
    private static final double PATIENCE = 100_000;

    private final FieldIndex index;
    private final double constant;
    private final double leastSightings;
    private final FeatureTable table;
    private final FactorGroups groups;
    private final FactorMachine machine;
    private final Blend blend;
    private final Gain gain = new Gain();
    private final FactorRow learning = new FactorRow();
    private final boolean[] noGroups = new boolean[FactorGroups.COUNT];
    private final double[] inputs = new double[CONSTANT + 1];
    private volatile boolean served;
    private double idle;
    private long steps;

    Factors(Constants constants, FieldIndex index, boolean intercept) {
        this.index = index;
        this.constant = intercept ? 1 : 0;
        this.leastSightings = constants.of(Constant.FACTOR_SIGHTINGS);
        this.table = new FeatureTable(FactorRow.WORDS, 0);
        this.groups = new FactorGroups(constants);
        this.machine = new FactorMachine(constants, groups);
        double trust = constants.of(Constant.FACTOR_TRUST);
        this.blend = new Blend(
                constants, new double[0], new double[] {trust, trust, trust, RECALIBRATION_VARIANCE}, MAX_BATCH);
    }

    FeatureTable table() {
        return table;
    }

    boolean areServed() {
        return served;
    }

    /** Reads the served features of a row, whose own features end at {@code ownEnd}. */
    void read(LinearRow linear, int ownEnd, FactorRow row) {
        row.select(linear, ownEnd, groups.served(), leastSightings, NEVER);
        table.find(row, row.slots);
        row.add(groups.scales);
    }

    /** Returns what is added to the linear model's logit. */
    double correction(FactorRow row, double score) {
        return correction(share(row), score);
    }

    double correction(double share, double score) {
        return blend.weights()[SCORE] * score + share + blend.weights()[CONSTANT] * constant;
    }

    /** Returns the weight that the correction gives to the products of pairs. */
    double pairWeight() {
        return blend.weights()[PAIRS];
    }

    /** Returns the part of the correction that comes from the factors' own numbers. */
    double share(FactorRow row) {
        return blend.weights()[PAIRS] * row.pairs() + blend.weights()[LINEAR] * row.linear;
    }

    /** Returns the factor that the correction puts on the linear model's score. */
    double scoreFactor() {
        return 1 + blend.weights()[SCORE];
    }

    /** See {@link FactorRow#variance}. */
    double variance(FactorRow row) {
        return row.variance(groups.scales);
    }

    /**
     * Learns how far to trust the factors, from a row that was just scored.
     *
     * @param scored the row as it was read for that, or null if the factors are not served
     */
    void weigh(Features x, LinearRow linear, @Nullable FactorRow scored, LearningStep whole) {
        LearningStep step = sample(whole);
        double share = scored == null ? sampledShare(x.size()) : 1;
        if (step != null && step.uniform() < share) {
            groups.meet(index);
            if (scored == null) {
                read(linear, x.size(), learning);
            }
            judge(scored == null ? learning : scored, step, share);
        }
    }

    /** Has the vectors learn a row's own features, before the linear model does. */
    void learn(LinearRow linear, int ownEnd, LearningStep whole) {
        LearningStep step = sample(whole);
        if (step == null) {
            return;
        }
        int size = ownEnd - linear.from();
        double share = sampledShare(size);
        boolean sampled = step.uniform() < share;
        if (!served && !sampled) {
            return;
        }
        groups.meet(index);
        // A feature gets factors when the sample can be expected to have had it a few times.
        learning.select(
                linear,
                ownEnd,
                served ? groups.served() : noGroups,
                leastSightings,
                sampled ? leastSightings / share : NEVER);
        table.claim(learning, learning.slots);
        learning.add(groups.scales);
        machine.learn(learning, size, step, sampled);
        if (++steps % REVIEW_EVERY == 0) {
            groups.review();
            served = served
                    ? gain.rate() > LEAST_RATE / 2
                    : gain.rate() > LEAST_RATE && gain.significance() > LEAST_SIGNIFICANCE;
        }
    }

    private @Nullable LearningStep sample(LearningStep step) {
        return served ? step : step.thinned();
    }

    /** Returns the share of rows that the machine learns with all groups taking part. */
    private double sampledShare(double features) {
        double narrowness = NARROW_ROW / features;
        double eager = Math.max(narrowness * narrowness * narrowness, WIDE_ROW_BUDGET / features);
        double patience = Math.max(LEAST_PATIENCE, Math.min(1, PATIENCE / (1 + idle)));
        return Math.min(1, served ? WIDE_ROW_BUDGET / features : Math.min(1, eager) * patience);
    }

    /** Measures the correction's gain and trains its blend, on a step that stands for 1/share of the stream's. */
    private void judge(FactorRow row, LearningStep step, double share) {
        double score = Logistic.clamp(step.score());
        double without = step.offset() + score;
        double logit = without + correction(row, score);
        Derivatives d = step.labels().at(logit);
        inputs[PAIRS] = row.pairs();
        // The rest of the correction is linear, and is not worth the factors' cost by itself.
        double pairs = blend.weights()[PAIRS] * inputs[PAIRS];
        gain.add(step.labels().lossSaved(logit - pairs, logit), pairs, step, d, 1);
        idle = served ? 0 : idle + Math.min(1, step.information()) / share;
        inputs[SCORE] = score;
        inputs[LINEAR] = row.linear;
        inputs[CONSTANT] = constant;
        blend.update(inputs, step, logit);
    }

    Interactions.Factors describe() {
        return new Interactions.Factors(
                served,
                FactorRow.RANK,
                table.size(),
                served ? groups.describe(index) : List.of(),
                served ? gain.perExample() : 0);
    }

    void write(StateSink out) {
        out.putBoolean(served);
        out.putDouble(idle);
        out.putLong(steps);
        gain.write(out);
        blend.write(out);
        groups.write(out);

        table.write(out);
    }

    void read(StateReader in) throws IOException {
        served = in.getBoolean();
        idle = in.getSum();
        steps = in.getTotal();
        gain.read(in);
        blend.read(in, inputs.length);
        groups.read(in);

        table.read(in, SlotReader.of(table.width(), Halves::areFinite));
    }

    void writeWeights(StateSink out) {
        out.putBoolean(served);
        blend.writeWeights(out);
        groups.write(out);
    }

    void readWeights(StateReader in) throws IOException {
        served = in.getBoolean();
        blend.readWeights(in);
        groups.read(in);
    }
}
