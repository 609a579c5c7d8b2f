package dev.regretless.service.source;

import dev.regretless.log.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A topic of a connection that this process does not have, as when a snapshot comes from another service. */
final class UnknownTopic implements Topic {
    @Override
    public Extent describe() throws Unavailable {
        throw new Unavailable(Fault.UNKNOWN_CONNECTION, "", "the service's settings have no such connection");
    }

    @Override
    public List<Long> offsetsAt(long time, Extent extent) {
        return List.of();
    }

    @Override
    public Set<Integer> assigned() {
        return Set.of();
    }

    @Override
    public Map<Integer, Fetch> poll(Map<Integer, Long> wanted, Duration wait) {
        return Map.of();
    }

    @Override
    public void commit(Map<Integer, Long> offsets) {}

    @Override
    public void close() {}
}
