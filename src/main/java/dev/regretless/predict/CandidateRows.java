package dev.regretless.predict;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import org.jspecify.annotations.Nullable;

/** Hashes the candidates of one auction, each once, however many models score it. */
final class CandidateRows {
    private final HasherPool pool;
    private final FeatureHasher hasher;
    private final Features scratch = new Features(0);
    private @Nullable KeptCandidate last;
    private Features lastRow = scratch;

    /** The hasher must be from the pool. */
    CandidateRows(HasherPool pool, FeatureHasher hasher) {
        this.pool = pool;
        this.hasher = hasher;
    }

    FeatureHasher hasher() {
        return hasher;
    }

    /** Returns a candidate's row, which must not be changed. */
    Features of(KeptCandidate candidate) {
        if (!candidate.equals(last)) {
            lastRow = candidate.hashed(pool, hasher, scratch);
            last = candidate;
        }
        return lastRow;
    }
}
