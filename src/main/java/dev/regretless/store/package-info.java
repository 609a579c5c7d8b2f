/**
 * Storage interfaces for ordered logs and immutable snapshots, both as plain bytes. Each model, and the catalog, is a
 * named stream with its own log and snapshots.
 */
@NullMarked
package dev.regretless.store;

import org.jspecify.annotations.NullMarked;
