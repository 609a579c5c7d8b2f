/** The learner that needs no tuning, and its parts. */
@NullMarked
package dev.regretless.learn.auto;

import org.jspecify.annotations.NullMarked;
