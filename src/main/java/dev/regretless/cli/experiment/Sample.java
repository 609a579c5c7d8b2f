package dev.regretless.cli.experiment;

import dev.regretless.learn.math.BallSolver;
import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.math.Vectors;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;

/** A sequence of examples. */
record Sample(double[][] x, boolean[] y) {
    private static final int MAX_ROUNDS = 100;

    /** Inputs uniform on the unit sphere, and labels from the logistic model with the true weights. */
    static Sample wellSpecified(double[] truth, int length, SplittableRandom random) {
        var sample = new Sample(new double[length][], new boolean[length]);
        for (int t = 0; t < length; t++) {
            sample.x[t] = onSphere(truth.length, 1, random);
            sample.y[t] = random.nextDouble() < Logistic.sigmoid(Vectors.dot(truth, sample.x[t]));
        }
        return sample;
    }

    static double[] onSphere(int d, double radius, SplittableRandom random) {
        double[] point = DoubleStream.generate(random::nextGaussian).limit(d).toArray();
        Vectors.scale(point, radius / Vectors.norm(point));
        return point;
    }

    /**
     * Returns the loss of the best fixed weights in the ball on the first {@code length} examples, which it finds by a
     * damped Newton method.
     */
    double bestLoss(int length, double radius) {
        double[] u = new double[x[0].length];
        double loss = loss(u, length);
        for (int round = 0; round < MAX_ROUNDS; round++) {
            double[] step = newtonTarget(u, length, radius);
            Vectors.addScaled(step, -1, u);
            double before = loss;
            for (double size = 1; size > 1e-3 && loss == before; size /= 2) {
                double[] next = u.clone();
                Vectors.addScaled(next, size, step);
                double nextLoss = loss(next, length);
                if (nextLoss < before) {
                    u = next;
                    loss = nextLoss;
                }
            }
            if (before - loss < 1e-6) {
                break;
            }
        }
        return loss;
    }

    private double[] newtonTarget(double[] u, int length, double radius) {
        double[][] hessian = new double[u.length][u.length];
        double[] linear = new double[u.length];
        for (int t = 0; t < length; t++) {
            double z = Vectors.dot(u, x[t]);
            double h = Logistic.sigmoid(z) * Logistic.sigmoid(-z);
            for (int i = 0; i < u.length; i++) {
                Vectors.addScaled(hessian[i], h * x[t][i], x[t]);
            }
            Vectors.addScaled(linear, h * z - Logistic.residual(z, y[t]), x[t]);
        }
        return BallSolver.minimise(new DMatrixRMaj(hessian), linear, radius);
    }

    private double loss(double[] u, int length) {
        return IntStream.range(0, length)
                .mapToDouble(t -> Logistic.loss(Vectors.dot(u, x[t]), y[t]))
                .sum();
    }
}
