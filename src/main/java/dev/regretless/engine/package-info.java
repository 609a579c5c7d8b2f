/**
 * Keeps models alive on storage. Each model, and the catalog of models, is a state machine that one thread feeds from
 * its log. Recovery, replication and undo all load a snapshot and apply the log.
 */
@NullMarked
package dev.regretless.engine;

import org.jspecify.annotations.NullMarked;
