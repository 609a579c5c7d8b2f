/**
 * Watches a model: its history, its operators' actions, its segments and its fields. No restore replaces what it has
 * seen.
 */
@NullMarked
package dev.regretless.model.monitor;

import org.jspecify.annotations.NullMarked;
