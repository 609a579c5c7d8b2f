package dev.regretless.replica;

import java.time.Clock;
import java.time.Duration;

/**
 * When snapshots are taken, and how long they are kept.
 *
 * @param afterLogBytes a snapshot is taken before its interval is over once this much log has come since the last
 */
public record SnapshotPolicy(Clock clock, Duration interval, long afterLogBytes, Retention retention) {}
