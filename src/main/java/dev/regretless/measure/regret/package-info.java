/** Bounds on the regret of a learner, over its latest examples and over its life. */
@NullMarked
package dev.regretless.measure.regret;

import org.jspecify.annotations.NullMarked;
