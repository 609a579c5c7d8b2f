package dev.regretless.predict;

import dev.regretless.feature.EventTimes;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.InputLimits;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A bounded, lock-free pool of hashers for one set of feature settings. A hasher may be used by only one thread at a
 * time, and reusing one saves hashing its field names again. Borrowing never waits: an empty pool makes a new hasher,
 * and a full pool drops the one that is returned.
 */
public final class HasherPool {
    /** A thread may be descheduled while it holds a hasher, so more can be on loan than there are processors. */
    static final int CAPACITY = 32 + Runtime.getRuntime().availableProcessors();

    private final FeatureSettings settings;

    /** Both borrowing and returning scan from slot 0, so that a few hashers do most work and stay in the cache. */
    private final AtomicReferenceArray<@Nullable FeatureHasher> idle = new AtomicReferenceArray<>(CAPACITY);

    /** The exclusive use of a hasher by one thread, until the loan is closed. */
    public static final class Loan implements AutoCloseable {
        private final FeatureHasher hasher;
        private @Nullable HasherPool returnTo;

        private Loan(FeatureHasher hasher, @Nullable HasherPool returnTo) {
            this.hasher = hasher;
            this.returnTo = returnTo;
        }

        public FeatureHasher hasher() {
            return hasher;
        }

        /** Whether its hasher reads fields as all of the pool's do. */
        public boolean isPooled() {
            return returnTo != null;
        }

        @Override
        public void close() {
            if (returnTo != null) {
                returnTo.release(hasher);
                returnTo = null;
            }
        }
    }

    HasherPool(FeatureSettings settings) {
        this.settings = settings;
    }

    /** Lends a hasher that enforces these limits. */
    public Loan borrow(InputLimits limits) {
        for (int slot = 0; slot < CAPACITY; slot++) {
            FeatureHasher hasher = idle.get(slot);
            if (hasher != null && hasher.limits().equals(limits) && idle.compareAndSet(slot, hasher, null)) {
                return new Loan(hasher, this);
            }
        }
        return new Loan(new FeatureHasher(settings, limits), this);
    }

    /** Lends a hasher that also drops the named fields. If there are any, it is made for this one loan. */
    public Loan borrow(InputLimits limits, List<String> ignored) {
        return ignored.isEmpty()
                ? borrow(limits)
                : new Loan(new FeatureHasher(settings.ignoring(ignored), limits), null);
    }

    private void release(FeatureHasher hasher) {
        hasher.collectValues(null);
        hasher.listen(null);
        hasher.readTimesAs(EventTimes.USUAL);
        for (int slot = 0; slot < CAPACITY; slot++) {
            if (idle.get(slot) == null && idle.compareAndSet(slot, null, hasher)) {
                return;
            }
        }
    }
}
