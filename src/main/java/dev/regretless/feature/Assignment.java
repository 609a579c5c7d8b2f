package dev.regretless.feature;

/**
 * How a row took part in a live test, as its sender says.
 *
 * @param arm the hash of the name of the arm that chose it
 * @param unit the hash of its unit, or 0 if the sender gave none
 * @param bid what a click on it earns
 */
public record Assignment(long arm, long unit, double bid) {}
