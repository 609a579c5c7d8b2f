/** Logs and snapshots in a local directory. */
@NullMarked
package dev.regretless.log.file;

import org.jspecify.annotations.NullMarked;
