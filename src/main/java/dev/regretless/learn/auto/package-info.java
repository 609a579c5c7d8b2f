/** The learner that needs no tuning, and its parts. docs/auto.md has its equations and constants. */
@NullMarked
package dev.regretless.learn.auto;

import org.jspecify.annotations.NullMarked;
