/**
 * A model as a deterministic state machine: its events and its state. Nothing here reads a clock or a source of
 * randomness, and the log is reached only through a {@code RowLog}, so the same events give the same model everywhere.
 */
@NullMarked
package dev.regretless.model;

import org.jspecify.annotations.NullMarked;
