/** Finds the minutes, and the values of a field, whose clicks differ from what came before. */
@NullMarked
package dev.regretless.measure.anomaly;

import org.jspecify.annotations.NullMarked;
