/** Ordered logs and immutable files, over bytes. Each model, and the catalog, is a stream with one of each. */
@NullMarked
package dev.regretless.store;

import org.jspecify.annotations.NullMarked;
