/** Hash tables keyed by 64-bit hashes, which hold each feature's state and the recently seen ids. */
@NullMarked
package dev.regretless.table;

import org.jspecify.annotations.NullMarked;
