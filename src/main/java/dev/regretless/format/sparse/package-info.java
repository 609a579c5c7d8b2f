/** Vowpal Wabbit's text and LIBSVM, which name only the features that a row has. */
@NullMarked
package dev.regretless.format.sparse;

import org.jspecify.annotations.NullMarked;
