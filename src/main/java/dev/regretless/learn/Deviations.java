package dev.regretless.learn;

import dev.regretless.feature.Hashes;
import java.util.SplittableRandom;

/** For each of some features, the standard deviation of its term in the logit. */
public record Deviations(long[] keys, double[] sizes) {
    /** Returns the change in the logit under one sample of the weights. */
    public double draw(long seed) {
        double sum = 0;
        for (int i = 0; i < keys.length; i++) {
            sum += sizes[i] * standardNormal(seed, keys[i]);
        }
        return sum;
    }

    /** Returns a feature's standard normal sample, which is the same for every candidate of an auction. */
    public static double standardNormal(long seed, long key) {
        return new SplittableRandom(Hashes.pair(seed, key)).nextGaussian();
    }
}
