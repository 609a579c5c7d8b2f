package dev.regretless.learn.auto;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * How much of a field's evidence has lately come from categories that had seldom been seen. The weight of a field's
 * level is learned on the counts that its categories have, and says nothing about far lower ones. Where none has been
 * new for long, a new category therefore gets the field's mean level.
 */
final class Rarity {
    /** What is added to a category's sightings. */
    private static final double START = 3;

    /** The squared residuals that the first value of {@link #mean} counts for. */
    private static final double FIRST_WEIGHT = 30;

    /** The mean of 1/n² for n sightings, weighted by the squared residuals. At first every category is new. */
    private double mean = 1 / (START * START);

    private double weight = FIRST_WEIGHT;

    /**
     * Returns how far the level of a category counts, from 0 to 1. By Markov's inequality, at most the share
     * n²·mean(1/n²) of the evidence is from categories with n sightings or fewer.
     */
    double trust(double sightings, Rates rates) {
        double support = mean * (sightings + START) * (sightings + START);
        return support / (support + rates.levelSupport());
    }

    void observe(double sightings, double squaredResidual, Rates rates) {
        weight = Math.min(rates.rarityMemory(), weight + squaredResidual);
        mean += Math.min(1, squaredResidual / weight) * (1 / ((sightings + START) * (sightings + START)) - mean);
    }

    void write(StateSink out) {
        out.putDouble(mean);
        out.putDouble(weight);
    }

    void read(StateReader in) throws IOException {
        mean = in.getSum();
        weight = in.getSum();
        StateReader.require(weight > 0, "a field's rarity has no weight");
    }
}
