package dev.regretless.engine;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Tells whether most of the latest requests to any of a model's routes were refused. Any thread may call it. */
public final class RecentRefusals {
    private static final int REQUESTS = 20;
    private static final Duration MEMORY = Duration.ofMinutes(2);

    /** Only the routes that have had a refusal lately, so that a healthy model's requests write nothing here. */
    private final Map<String, Latest> byRoute = new ConcurrentHashMap<>();

    /** A bit for each of the latest requests, with the status and the {@link System#nanoTime} of the last refusal. */
    private record Latest(int refused, int status, long at) {
        Latest then(int bit, Latest last) {
            return new Latest((refused << 1 | bit) & ((1 << REQUESTS) - 1), last.status, last.at);
        }
    }

    RecentRefusals() {}

    public void addSuccess(String route) {
        if (!byRoute.isEmpty()) {
            byRoute.computeIfPresent(route, (same, old) -> old.refused == 0 ? null : old.then(0, old));
        }
    }

    public void addRefusal(String route, int status) {
        byRoute.merge(route, new Latest(1, status, System.nanoTime()), (old, last) -> old.then(1, last));
    }

    /** Says what is being refused, if anything is. */
    Optional<String> describe() {
        return byRoute.entrySet().stream()
                .filter(it -> 2 * Integer.bitCount(it.getValue().refused) > REQUESTS
                        && System.nanoTime() - it.getValue().at < MEMORY.toNanos())
                .map(it -> "most of the latest requests to " + it.getKey() + " were refused, the last with "
                        + it.getValue().status + ". Each answer gave its sender the cause")
                .findAny();
    }
}
