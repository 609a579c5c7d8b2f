package dev.regretless.engine.restore;

import dev.regretless.log.replica.SnapshotId;

/**
 * What came of replacing a model's state or its learner.
 *
 * @param before a snapshot from just before. Rolling back to it takes the change back.
 */
public record Restored(long version, SnapshotId before) {}
