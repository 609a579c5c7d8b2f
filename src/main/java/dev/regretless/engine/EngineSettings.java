package dev.regretless.engine;

import dev.regretless.log.replica.Retention;
import dev.regretless.log.replica.SnapshotPolicy;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What an operator chooses for all models.
 *
 * @param writeTimeout how long a request waits for its event to be durable and applied
 * @param snapshotBytes a snapshot is taken early once this much log has been written since the last one, which bounds
 *     the time of a restart
 * @param regretCpuShare the share of one core that the background regret solver may take; 0 turns it off
 * @param raisesFormat whether the format level is raised at the start, which is safe where this is the only process
 * @param recoveryWait how long readiness waits for the slower models, while another serves
 * @param cutOffAfter how long a pod of a cluster may be out of touch with the log; null if this is the only process
 */
public record EngineSettings(
        Clock clock,
        int maxModels,
        long memoryBudget,
        long maxPending,
        Duration writeTimeout,
        Duration snapshotInterval,
        long snapshotBytes,
        Retention retention,
        double regretCpuShare,
        boolean raisesFormat,
        Duration recoveryWait,
        @Nullable Duration cutOffAfter) {
    boolean isCluster() {
        return cutOffAfter != null;
    }

    SnapshotPolicy snapshotPolicy(Retention kept) {
        return new SnapshotPolicy(clock, snapshotInterval, snapshotBytes, kept, isCluster());
    }
}
