package dev.regretless.learn.auto;

import dev.regretless.feature.Hashes;
import dev.regretless.learn.math.Vectors;
import dev.regretless.table.Halves;
import dev.regretless.table.Slot;

/**
 * A factorisation machine (Rendle 2010) that is a whole model beside the linear one. Each feature has a vector with one
 * variance, which takes the place of a learning rate, and a linear weight of its own.
 */
final class FactorMachine {
    private static final double USUAL_FEATURES = 10;

    /** The variance that each unit of information adds, so that a frequent feature never stops learning. */
    private static final double DRIFT = 1e-6;

    /** A heavy step moves the logit by at most this much, since the logit is not linear in the vectors. */
    private static final double MAX_HEAVY_MOVE = 1;

    private final Constants constants;
    private final double informationShare;
    private final double informationFloor;
    private final double leastScale;

    private final FactorGroups groups;

    /** For each feature of the row, the derivative of the logit with respect to its group's scale. */
    private double[] slopes = new double[0];

    FactorMachine(Constants constants, FactorGroups groups) {
        this.constants = constants;

        this.groups = groups;
        informationShare = constants.of(Constant.FACTOR_INFORMATION) / FactorRow.RANK;
        leastScale = constants.of(Constant.LEAST_SCALE);
        informationFloor = constants.of(Constant.FACTOR_FLOOR);
    }

    /**
     * Learns a row whose slots have been claimed and added up.
     *
     * @param rowSize the number of features that might have been selected, which sets the priors
     * @param ranksGroups whether the row is one of those that all groups take part in
     */
    void learn(FactorRow row, int rowSize, LearningStep step, boolean ranksGroups) {

        for (int i = 0; i < row.size(); i++) {
            if (row.slots.of(i).bits(FactorRow.VARIANCE) == 0) {
                start(row.slots.of(i), row.key(i), rowSize);
                row.addFeature(i, groups.scales);
            }
        }
        double sumSquare = Vectors.dot(row.sum, row.sum);
        double spread = spread(row, sumSquare);

        Derivatives d =
                TermStep.filterStep(step.labels(), step.offset(), row.linear + (sumSquare - row.squares) / 2, spread);
        if (step.labels().areHeavy()) {
            d = d.times(Math.min(1, MAX_HEAVY_MOVE / Math.max(MAX_HEAVY_MOVE, Math.abs(d.gradient()) * spread)));
        }

        if (slopes.length < row.size()) {
            slopes = new double[row.size()];
        }
        for (int i = 0; i < row.size(); i++) {
            slopes[i] = update(row, i, sumSquare, d, step.dither());
        }
        for (int i = 0; i < row.size(); i++) {
            if (ranksGroups) {
                groups.addImportance(row.groups[i], groups.scales[row.groups[i]] * slopes[i]);
            }
            groups.learn(row.groups[i], slopes[i], d.gradient());
        }
    }

    /**
     * The first vector is small, and drawn from the key. It only has to break the symmetry, and a large one is noise.
     */
    private void start(Slot slot, long key, int rowSize) {
        double variance = constants.of(Constant.FACTOR_VARIANCE) * Math.sqrt(USUAL_FEATURES / rowSize);
        double unit = constants.of(Constant.FACTOR_START) * Math.sqrt(variance) * 0x1p-31;
        for (int word = 0; word < FactorRow.LINEAR; word++) {
            long random = Hashes.pair(key, word);
            slot.setBits(word, Halves.of(unit * (int) random, unit * (int) (random >> Integer.SIZE), 0));
        }
        slot.setBits(FactorRow.LINEAR, Halves.of(0, constants.of(Constant.FACTOR_LINEAR_VARIANCE) / rowSize, 0));
        slot.setBits(FactorRow.VARIANCE, Halves.of(variance, 0, 0));
    }

    /** Returns the variance of the row's logit. It takes each vector to be at right angles to the sum of the others. */
    private double spread(FactorRow row, double sumSquare) {
        double spread = 0;
        for (int i = 0; i < row.size(); i++) {
            Slot slot = row.slots.of(i);
            double x = row.values[i];
            double scale = groups.scales[row.groups[i]] * x;
            double others = Math.max(sumSquare, row.squares) - row.ownSquares[i];
            spread += Halves.first(slot.bits(FactorRow.VARIANCE)) * scale * scale * others
                    + Halves.second(slot.bits(FactorRow.LINEAR)) * x * x;
        }
        return spread;
    }

    /** Updates a feature's slot, and returns the derivative of the logit with respect to its group's scale. */
    private double update(FactorRow row, int i, double sumSquare, Derivatives d, long dither) {
        Slot slot = row.slots.of(i);
        double x = row.values[i];
        double scale = groups.scales[row.groups[i]] * x;
        double variance = Halves.first(slot.bits(FactorRow.VARIANCE));
        // A vector goes on learning when its field's scale is near 0. Otherwise the scale could never come back.
        double learningScale = Math.copySign(Math.max(Math.abs(scale), leastScale * Math.abs(x)), scale);
        double pull = -d.gradient() * variance * learningScale;
        double kept = 1 - pull * scale;
        double[] sum = row.sum;
        double along = 0;
        for (int word = 0; word < FactorRow.LINEAR; word++) {
            long bits = slot.bits(word);
            double a = Halves.first(bits);
            double b = Halves.second(bits);
            along += a * sum[2 * word] + b * sum[2 * word + 1];
            slot.setBits(word, Halves.of(kept * a + pull * sum[2 * word], kept * b + pull * sum[2 * word + 1], dither));
        }
        double othersSquare = Math.max(0, sumSquare - 2 * scale * along + row.ownSquares[i]);
        double information = d.curvature()
                * (informationShare * learningScale * learningScale * othersSquare + informationFloor * x * x);
        slot.setBits(
                FactorRow.VARIANCE, Halves.of(variance / (1 + variance * information) + DRIFT * d.ageing(), 0, dither));
        long linear = slot.bits(FactorRow.LINEAR);
        double linearVariance = Halves.second(linear);
        slot.setBits(
                FactorRow.LINEAR,
                Halves.of(
                        Halves.first(linear) - linearVariance * d.gradient() * x,
                        linearVariance / (1 + linearVariance * d.curvature() * x * x) + DRIFT * d.ageing(),
                        dither));
        return scale == 0 ? x * along : x * (along - row.ownSquares[i] / scale);
    }
}
