/** Hash tables keyed by 64-bit hashes: the state of each feature, and the ids that have been seen lately. */
@NullMarked
package dev.regretless.table;

import org.jspecify.annotations.NullMarked;
