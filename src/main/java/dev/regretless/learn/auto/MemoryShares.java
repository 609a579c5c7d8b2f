package dev.regretless.learn.auto;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.BoundedMemory;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.KeyList;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Divides the memory cap among the parts of {@link Auto}. The features' slots get all that the others may not use. */
final class MemoryShares implements BoundedMemory {
    private static final long KIB = 1024;
    private static final long MIB = KIB * KIB;

    /** Beyond the first 32 MiB, factors may take this many bytes for each feature that has a slot. */
    private static final long FACTOR_BYTES_A_FEATURE = 12;

    private final FeatureTable features;
    private final FeatureTable rows;
    private final ShuffleBuffer buffer;
    private final @Nullable InteractionLearners interactions;
    private final @Nullable Recency recency;
    private long cap;
    private long recencyBytes;

    /** The number of features that the factors' share was worked out for. */
    private long sizedFor;

    MemoryShares(
            FeatureTable features,
            FeatureTable rows,
            ShuffleBuffer buffer,
            @Nullable InteractionLearners interactions,
            @Nullable Recency recency,
            long cap) {
        this.recency = recency;
        this.features = features;
        this.rows = rows;
        this.buffer = buffer;
        this.interactions = interactions;
        divide(cap);
    }

    @Override
    public void limit(long memoryBytes) {
        divide(memoryBytes);
    }

    long cap() {
        return cap;
    }

    private void divide(long memoryBytes) {
        cap = memoryBytes;
        long bufferBytes = Math.min(32 * MIB, Math.max(cap / 16, Math.min(cap / 4, 512 * KIB)));
        long cacheBytes = Math.min(MIB, cap / 16);
        buffer.limit(bufferBytes);
        long rowBytes = Math.min(4 * MIB, cap / 32);
        rows.limit(rowBytes);
        recencyBytes = recencyShare();
        if (recency != null) {
            recency.table().limit(recencyBytes);
        }
        features.limit(cap - rowBytes - bufferBytes - recencyBytes - (interactions == null ? 0 : cacheBytes + cap / 5));
        if (interactions != null) {
            interactions.crosses().limit(cacheBytes);
            interactions
                    .factors()
                    .table()
                    .limit(Math.min(cap / 5, Math.max(32 * MIB, FACTOR_BYTES_A_FEATURE * sizedFor)));
        }
    }

    /** Recency takes nothing until a row has had a time, and little while it only searches. */
    private long recencyShare() {
        if (recency == null || !recency.clock().hasStarted()) {
            return 0;
        }
        return recency.inUse().isEmpty() ? cap / 32 : cap / 5;
    }

    /** Divides the cap again, if recency has come into use or gone out of it. */
    void followRecency() {
        if (recencyBytes != recencyShare()) {
            divide(cap);
        }
    }

    /** Raises the factors' share, if the features have grown by an eighth since it was worked out. */
    void followGrowth() {
        if (features.size() > Math.max(32 * MIB / FACTOR_BYTES_A_FEATURE, sizedFor + sizedFor / 8)) {
            sizedFor = features.size();
            divide(cap);
        }
    }

    @Override
    public boolean[] holds(KeyList x) {
        return features.holds(x);
    }

    @Override
    public long size() {
        return features.size();
    }

    @Override
    public long bytes() {
        return features.bytes()
                + rows.bytes()
                + buffer.bytes()
                + (recency == null ? 0 : recency.table().bytes())
                + (interactions == null
                        ? 0
                        : interactions.crosses().bytes()
                                + interactions.factors().table().bytes());
    }

    @Override
    public long evictions() {
        return features.evictions();
    }

    @Override
    public void growFast() {
        features.growFast();
    }

    void write(StateSink out) {
        out.putLong(sizedFor);
    }

    /** Must be read before the parts, since it sets their limits. */
    void read(StateReader in) throws IOException {
        sizedFor = Math.min(cap, in.getTotal());
        divide(cap);
    }
}
