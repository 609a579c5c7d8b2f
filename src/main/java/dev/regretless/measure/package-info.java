/**
 * Metrics by progressive validation, in which each example is scored before it is learned: log loss, calibration, AUC
 * and bounds on regret.
 */
@NullMarked
package dev.regretless.measure;

import org.jspecify.annotations.NullMarked;
