/** Learners with one weight for each field, most of which have a regret bound. */
@NullMarked
package dev.regretless.learn.dense;

import org.jspecify.annotations.NullMarked;
