/** Progressive meters: each example is scored before it is learned. Loss, calibration, AUC and certified regret. */
@NullMarked
package dev.regretless.measure;

import org.jspecify.annotations.NullMarked;
