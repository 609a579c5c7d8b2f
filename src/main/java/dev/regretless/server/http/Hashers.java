package dev.regretless.server.http;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.InputLimits;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.LinkedBlockingDeque;
import org.springframework.stereotype.Component;

/** Lends out hashers. One that has served a model before knows its fields, which saves hashing their names. */
@Component
final class Hashers {
    /** A thread may lose its processor while it holds a hasher, so more are out at once than there are processors. */
    private static final int KEPT = 32 + Runtime.getRuntime().availableProcessors();

    private final InputLimits limits;
    private final Map<LiveModel, Pool> pools = Collections.synchronizedMap(new WeakHashMap<>());

    private record Pool(FeatureSettings settings, Deque<FeatureHasher> idle) {}

    /** A hasher, until this is closed. */
    record Loan(FeatureHasher hasher, Deque<FeatureHasher> home) implements AutoCloseable {
        @Override
        public void close() {
            // The one that was used last is the likeliest to be in a cache.
            home.offerFirst(hasher);
        }
    }

    Hashers(Limits limits) {
        this.limits = limits.input();
    }

    Loan borrow(LiveModel model, FeatureSettings settings, List<String> ignored) {
        if (!ignored.isEmpty()) {
            return new Loan(new FeatureHasher(settings.ignoring(ignored), limits), new ArrayDeque<>());
        }
        Pool pool = pools.get(model);
        if (pool == null || !pool.settings.equals(settings)) {
            pool = new Pool(settings, new LinkedBlockingDeque<>(KEPT));
            pools.put(model, pool);
        }
        FeatureHasher idle = pool.idle.poll();
        return new Loan(idle == null ? new FeatureHasher(settings, limits) : idle, pool.idle);
    }
}
