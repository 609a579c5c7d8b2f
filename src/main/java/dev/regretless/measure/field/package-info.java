/** Samples of how each field comes in predictions and in learning. */
@NullMarked
package dev.regretless.measure.field;

import org.jspecify.annotations.NullMarked;
