/**
 * Keeps a state machine up to date with its log, takes its snapshots and prunes the log. It does not depend on models.
 */
@NullMarked
package dev.regretless.log.replica;

import org.jspecify.annotations.NullMarked;
