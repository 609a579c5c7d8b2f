/** Logs and snapshots in a local directory. */
@NullMarked
package dev.regretless.store.file;

import org.jspecify.annotations.NullMarked;
