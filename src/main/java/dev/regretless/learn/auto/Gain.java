package dev.regretless.learn.auto;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/** The log loss that a term has saved lately. Old steps fade as new ones bring Fisher information. */
final class Gain {
    private static final double MEMORY = 4000;

    private double saved;
    private double variance;
    private double information;
    private double weight;

    /**
     * Adds a step in which the term was {@code term}, and saved {@code loss}. It stands for {@code steps} of the
     * stream's.
     */
    void add(double loss, double term, LearningStep step, Derivatives d, double steps) {
        double kept = 1 / (1 + steps * Math.min(1, step.information()) / MEMORY);
        saved = saved * kept + loss;
        variance = variance * kept * kept + term * term * step.labels().variance(d);
        information = information * kept + step.information();
        weight = weight * kept + step.labels().weight();
    }

    /** Returns the gain in standard deviations. For a useless term it is seldom above 2. */
    double significance() {
        return saved / Math.sqrt(1 + variance);
    }

    /** Returns the gain for each unit of information. The whole log loss is about 3 for each at common click rates. */
    double rate() {
        return information > 0 ? saved / information : 0;
    }

    double perExample() {
        return weight > 0 ? saved / weight : 0;
    }

    void write(StateSink out) {
        out.putDoubles(new double[] {saved, variance, information, weight});
    }

    void read(StateReader in) throws IOException {
        saved = in.getDouble();
        variance = in.getSum();
        information = in.getSum();
        weight = in.getSum();
    }
}
