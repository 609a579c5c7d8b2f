/** Learners with one weight for each feature. */
@NullMarked
package dev.regretless.learn.sparse;

import org.jspecify.annotations.NullMarked;
