package dev.regretless.join;

import dev.regretless.feature.Hashes;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;

/**
 * Simulated ad traffic. Functions take the time since the start, in windows.
 *
 * @param volume impressions in a window
 * @param rate the mean share of impressions that are clicked, however late
 * @param delay draws the time from an impression to its click, in windows
 */
record AdTraffic(
        long windowMillis,
        DoubleUnaryOperator volume,
        DoubleUnaryOperator rate,
        ToDoubleFunction<SplittableRandom> delay) {
    static final double RATE = 0.04;

    /** 80 clicks in a window of a minute, nearly all of them in its first half. */
    static final AdTraffic STEADY =
            new AdTraffic(60_000, at -> 2000, at -> RATE, random -> Math.min(0.95, random.nextExponential() / 8));

    AdTraffic withWindow(Duration window) {
        return new AdTraffic(window.toMillis(), volume, rate, delay);
    }

    AdTraffic withVolume(DoubleUnaryOperator other) {
        return new AdTraffic(windowMillis, other, rate, delay);
    }

    AdTraffic withRate(DoubleUnaryOperator other) {
        return new AdTraffic(windowMillis, volume, other, delay);
    }

    AdTraffic withDelay(ToDoubleFunction<SplittableRandom> other) {
        return new AdTraffic(windowMillis, volume, rate, other);
    }

    /** A factor of about 1 that jumps to a new log-normal value every {@code length} windows. */
    static DoubleUnaryOperator bursts(long seed, double length, double sigma) {
        return at -> {
            var random = new SplittableRandom(Hashes.pair(seed, (long) (at / length)));
            return Math.exp(sigma * random.nextGaussian() - sigma * sigma / 2);
        };
    }

    /** A factor that swings by {@code depth} about 1, once in 144 windows: a day at the default window. */
    static double daily(double at, double depth) {
        return 1 + depth * Math.sin(2 * Math.PI * at / 144);
    }
}
