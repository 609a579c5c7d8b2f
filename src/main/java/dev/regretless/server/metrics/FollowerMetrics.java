package dev.regretless.server.metrics;

import dev.regretless.follow.ModelCopy;
import dev.regretless.follow.sidecar.FollowedModels;
import dev.regretless.server.http.Profiles;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** The series that only a follower has. */
@Component
@Profile(Profiles.FOLLOWS)
final class FollowerMetrics {
    /** It has the series with an empty {@code model}, whose source it keeps alive. */
    private final MeterGroup list;

    FollowerMetrics(MeterRegistry registry, FollowedModels models) {
        list = new MeterGroup(registry, "");
        addStaleness(list, models::listAge);
    }

    static void add(MeterGroup group, ModelCopy copy) {
        addStaleness(group, () -> copy.status().staleness());
        group.gauge(
                "follower.version",
                "The version of the copy",
                () -> copy.isLoaded() ? (double) copy.status().version() : Double.NaN);
        group.gauge("follower.memory.bytes", "What the copy holds in the heap", () ->
                (double) copy.status().memoryBytes());
        group.gauge(
                "follower.unknown.fields",
                "Fields in recent predictions that the model has never learned",
                () -> copy.status().unknownFields().size());
        group.counter("follower.copies", "Full copies loaded", () ->
                (double) copy.status().copies());
        group.counter("follower.failures", "Requests for weights that failed", () ->
                (double) copy.status().failures());
    }

    private static void addStaleness(MeterGroup group, Supplier<Duration> staleness) {
        group.gauge(
                "follower.staleness.seconds",
                "Time since the copy, or the list of models, was last known to be current",
                () -> (double) staleness.get().toMillis() / 1000);
    }
}
