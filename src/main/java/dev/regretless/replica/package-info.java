/** Keeps any state machine up to date with its log, and snapshots and prunes it. It knows nothing of models. */
@NullMarked
package dev.regretless.replica;

import org.jspecify.annotations.NullMarked;
