package dev.regretless.learn.auto;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;

/**
 * The last stage, which corrects the logit by its own record. The correction is linear between knots at the whole
 * numbers, and keeps the order of logits. Each knot takes a Newton step for each batch of rows.
 */
final class Calibration {
    private static final int LOWEST_KNOT = -16;
    private static final int KNOTS = 33;
    private static final double LAST_POSITION = Math.nextDown(KNOTS - 1.0);
    private static final double LEAST_SLOPE = 0.25;

    /** While only rows of other kinds come, the correction is halved after each so much information. */
    private static final double HALF_LIFE_UNUSED = 30;

    private final double priorPrecision;
    private final double memory;
    private final ServedBatch batch = new ServedBatch();
    private final double[] information = new double[KNOTS];

    private double unused;

    /** What is added at each knot. A new array takes its place, so a reader sees one whole correction. */
    private volatile double[] shifts = new double[KNOTS];

    Calibration(Constants constants) {
        priorPrecision = 1 / constants.of(Constant.KNOT_VARIANCE);
        memory = constants.of(Constant.KNOT_MEMORY);
    }

    /** Any thread may call it. */
    double apply(double logit) {
        double[] now = shifts;
        double position = position(logit);
        int knot = (int) position;
        return logit + now[knot] + (position - knot) * (now[knot + 1] - now[knot]);
    }

    /** Returns where a logit lies among the knots, from 0 up to just below the last. */
    private static double position(double logit) {
        double position = logit - LOWEST_KNOT;
        return position > LAST_POSITION ? LAST_POSITION : position > 0 ? position : 0;
    }

    /**
     * Adds a single example.
     *
     * @param logit the model's, before this stage
     * @param served the probability that it was served with, or NaN
     */
    void add(double logit, double served, Labels labels) {
        unused = 0;
        if (batch.add(logit, served, labels)) {
            learnBatch();
        }
    }

    /** Notes a step that it cannot learn from. A correction that nothing checks any more fades. */
    void passOver(LearningStep step) {
        unused += Math.min(1, step.information());
        if (unused >= HALF_LIFE_UNUSED) {
            unused = 0;
            shifts = Arrays.stream(shifts).map(shift -> shift / 2).toArray();
            Arrays.setAll(information, k -> information[k] / 2);
        }
    }

    private void learnBatch() {
        double[] gradients = new double[KNOTS];
        double[] curvatures = new double[KNOTS];
        batch.drain((logit, labels) -> {
            Derivatives d = labels.at(apply(logit));
            double position = position(logit);
            int knot = (int) position;
            double upper = position - knot;
            gradients[knot] += (1 - upper) * d.gradient();
            gradients[knot + 1] += upper * d.gradient();
            curvatures[knot] += (1 - upper) * d.curvature();
            curvatures[knot + 1] += upper * d.curvature();
        });
        double[] moved = shifts.clone();
        int surest = 0;
        for (int k = 0; k < KNOTS; k++) {
            information[k] = information[k] / (1 + curvatures[k] / memory) + curvatures[k];
            // Far from the right value the curvature is too low a guide, so the gradient's size shortens the step.
            moved[k] -= gradients[k] / (priorPrecision + information[k] + Math.abs(gradients[k]));
            surest = information[k] > information[surest] ? k : surest;
        }
        for (int k = surest + 1; k < KNOTS; k++) {
            moved[k] = Math.max(moved[k], moved[k - 1] - (1 - LEAST_SLOPE));
        }
        for (int k = surest - 1; k >= 0; k--) {
            moved[k] = Math.min(moved[k], moved[k + 1] + (1 - LEAST_SLOPE));
        }
        shifts = moved;
    }

    void write(StateSink out) {
        writeWeights(out);
        out.putDoubles(information);
        out.putDouble(unused);
        batch.write(out);
    }

    void read(StateReader in) throws IOException {
        readWeights(in);
        in.getSums(information);
        unused = in.getSum();
        batch.read(in);
    }

    void writeWeights(StateSink out) {
        out.putDoubles(shifts);
    }

    void readWeights(StateReader in) throws IOException {
        shifts = in.getDoubles(KNOTS);
    }
}
