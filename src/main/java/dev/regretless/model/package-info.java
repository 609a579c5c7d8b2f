/**
 * A model as a deterministic state machine: its settings, its events and its state. Nothing here reads a clock, a
 * file or a source of randomness, so the same events give the same model everywhere.
 */
@NullMarked
package dev.regretless.model;

import org.jspecify.annotations.NullMarked;
