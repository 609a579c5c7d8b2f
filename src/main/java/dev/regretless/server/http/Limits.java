package dev.regretless.server.http;

import dev.regretless.feature.InputLimits;
import dev.regretless.format.RequestLimits;
import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The settings under {@code regretless.limits}.
 *
 * @param requestFeatures in all of one request's rows, after crosses
 * @param record one request's rows as the log stores them
 * @param concurrentWrites updates, impressions and clicks that are being parsed or waiting for the log
 * @param backlog requests of any kind that are under way or queued; writes are shed at half of it
 */
public record Limits(
        @DefaultValue("32MB") DataSize body,
        @DefaultValue("60s") Duration bodyTime,
        @DefaultValue("50000") int events,
        @DefaultValue("5000") int candidates,
        @DefaultValue("20000") int features,
        @DefaultValue("5000000") long requestFeatures,
        @DefaultValue("48MB") DataSize record,
        @DefaultValue("8KB") DataSize text,
        @DefaultValue("1e9") double numeric,
        @DefaultValue("1e6") double weight,
        @DefaultValue("200") int models,
        @DefaultValue("10000000") long pendingImpressions,
        @DefaultValue("128") int concurrentWrites,
        @DefaultValue("512") int backlog) {

    InputLimits input() {
        return new InputLimits(features, Math.toIntExact(text.toBytes()), numeric, weight);
    }

    RequestLimits request() {
        return new RequestLimits(events, candidates, requestFeatures);
    }
}
