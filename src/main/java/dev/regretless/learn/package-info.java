/**
 * The online learners. Throughout, y is 0 or 1, z a logit, p = σ(z), r = p − y, and g = r·x times the example's weight.
 * B is the radius of the comparator ball, D = 2B its diameter, R bounds ‖x‖, d is the dimension and T counts examples.
 *
 * <p>Only plain arithmetic and {@code StrictMath} are used, so results are the same on every JDK and processor.
 */
@NullMarked
package dev.regretless.learn;

import org.jspecify.annotations.NullMarked;
