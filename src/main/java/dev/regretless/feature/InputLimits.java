package dev.regretless.feature;

/**
 * What one example may hold.
 *
 * @param features the most features, after crosses
 * @param textBytes the longest value or name
 * @param numeric the largest size of a linear value
 * @param weight the largest weight
 */
public record InputLimits(int features, int textBytes, double numeric, double weight) {
    public static final InputLimits DEFAULT = new InputLimits(20_000, 8192, 1e9, 1e6);
}
