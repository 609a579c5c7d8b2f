package dev.regretless.learn.auto;

import dev.regretless.learn.math.Exponential;
import dev.regretless.learn.math.Logarithm;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * How much of a field's evidence has lately come from categories that had seldom been seen. The weight of a field's
 * level is learned on the counts that its categories have, and says nothing about far lower ones. Where none has been
 * new for long, a new category therefore gets no level, and the share of the logit that the field's mean category has.
 */
final class Rarity {
    /** What is added to a category's sightings. */
    private static final double START = 3;

    /** The information that the first value of {@link #mean} counts for. */
    private static final double FIRST_WEIGHT = 30;

    /** Below this trust, a share is imputed. Where new categories keep coming, their level says more. */
    private static final double LEAST_TRUST = 0.05;

    /** A category that has been learned less often than this counts for less, since its share is still unsure. */
    private static final double SETTLED = 200;

    private static final double SHARE_FADING = 1.0 / 256;

    /** The mean of 1/n² for n sightings, over recent rows. At first every category is new. */
    private double mean = 1 / (START * START);

    private double weight = FIRST_WEIGHT;

    /** Faded sums over rows: of 1/n, with which each category counts once, and of that times e to its share. */
    private double categories;

    private double odds;
    private double usualShare;

    /**
     * Returns how far the level of a category counts, from 0 to 1. By Markov's inequality, at most the share
     * n²·mean(1/n²) of the evidence is from categories with n sightings or fewer.
     */
    double trust(double sightings, Rates rates) {
        double support = mean * (sightings + START) * (sightings + START);
        return support / (support + rates.levelSupport());
    }

    /** Adds a row. It counts with the information of one example, so that no single row makes new values usual. */
    void observe(double sightings, double information, Rates rates) {
        weight = Math.min(rates.rarityMemory(), weight + information);
        mean += Math.min(1, information / weight) * (1 / ((sightings + START) * (sightings + START)) - mean);
    }

    /** Returns the share of the logit that a category gets in place of its own, if there is next to no trust. */
    double imputed(double trust) {
        return trust < LEAST_TRUST ? usualShare * (1 - trust / LEAST_TRUST) : 0;
    }

    /** Adds what a category that has been learned so many times adds to a logit, beyond what a new one would. */
    void observeShare(double share, int times) {
        double part = 1 / (times + SETTLED);
        categories += part - SHARE_FADING * categories;
        odds += part * Exponential.of(Logistic.clamp(share)) - SHARE_FADING * odds;
        usualShare = Logarithm.of(odds / categories);
    }

    void write(StateSink out) {
        out.putDoubles(new double[] {mean, weight, categories, odds, usualShare});
    }

    void read(StateReader in) throws IOException {
        mean = in.getSum();
        weight = in.getSum();
        categories = in.getSum();
        odds = in.getSum();
        usualShare = in.getDouble();
        StateReader.require(weight > 0, "a field's rarity has no weight");
    }
}
