/** Arithmetic that gives the same bits on every processor and JDK. */
@NullMarked
package dev.regretless.learn.math;

import org.jspecify.annotations.NullMarked;
