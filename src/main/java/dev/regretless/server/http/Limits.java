package dev.regretless.server.http;

import dev.regretless.feature.InputLimits;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.service.ServiceLimits;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The settings under {@code regretless.limits}.
 *
 * @param file the size of a file, as it is sent to the route that takes any
 * @param bodyRate the least that a sender of a body must keep up, in a second
 * @param connectionAge how long a connection is kept alive at most, or 0 for no limit
 * @param requestFeatures the most features in all of one request's rows, after crosses
 * @param record the largest size of one request's rows as the log stores them
 * @param concurrentWrites how many writes may be parsing or waiting for the log at once
 * @param backlog how many requests of any kind may be under way or queued; writes are shed at half of it,
 *     and clicks only at one and a half times it
 * @param followers how many requests for weights may be under way
 * @param catalogMemory what all catalogs together may take; a share of the heap if it is not set
 */
public record Limits(
        @DefaultValue("32MB") DataSize body,
        @DefaultValue("4GB") DataSize file,
        @DefaultValue("60s") Duration bodyTime,
        @DefaultValue("1KB") DataSize bodyRate,
        @DefaultValue("5m") Duration connectionAge,
        @DefaultValue("50000") int events,
        @DefaultValue("5000") int candidates,
        @DefaultValue("20000") int features,
        @DefaultValue("5000000") long requestFeatures,
        @DefaultValue("48MB") DataSize record,
        @DefaultValue("8KB") DataSize text,
        @DefaultValue("1e9") double numeric,
        @DefaultValue("1e6") double weight,
        @DefaultValue("200") int models,
        @DefaultValue("100000000") long pendingImpressions,
        @DefaultValue("128") int concurrentWrites,
        @DefaultValue("512") int backlog,
        @DefaultValue("1024") int followers,
        @Nullable DataSize catalogMemory) {
    private static final int CATALOGS_HEAP_DIVISOR = 16;

    /** What all catalogs together may take. */
    public long catalogBytes() {
        return catalogMemory == null
                ? Runtime.getRuntime().maxMemory() / CATALOGS_HEAP_DIVISOR
                : catalogMemory.toBytes();
    }

    /** The limits that the use cases enforce, whatever the transport. */
    public ServiceLimits service() {
        return new ServiceLimits(
                new InputLimits(features, Math.toIntExact(text.toBytes()), numeric, weight),
                new RequestLimits(events, candidates, requestFeatures),
                body.toBytes(),
                record.toBytes(),
                concurrentWrites);
    }
}
