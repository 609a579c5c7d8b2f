package dev.regretless.log.replica;

import java.time.Clock;
import java.time.Duration;

/**
 * When snapshots are taken, and how long they are kept.
 *
 * @param afterLogBytes a snapshot is taken early if the log has grown by this much since the last one
 * @param shared whether other processes prune the same storage
 */
public record SnapshotPolicy(Clock clock, Duration interval, long afterLogBytes, Retention retention, boolean shared) {}
