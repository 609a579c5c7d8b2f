package dev.regretless.predict;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.learn.SharedContext;
import org.jspecify.annotations.Nullable;

/**
 * A candidate that is scored in many auctions. It keeps its hashes while the model's kinds of fields stay, and its
 * folded sums while the weights do. Any thread may score it.
 */
public abstract class KeptCandidate {
    /**
     * These are read and written with no lock or fence. Each is immutable and reached through final fields, and to lose
     * one costs only the work of making it again.
     */
    private @Nullable Sums sums;

    private @Nullable Hashed hashed;
    private boolean hashedBefore;

    /**
     * Its sums under some weights.
     *
     * @param place that of their model in the auction; see {@link AuctionScorer}
     * @param weights the {@link ServingState#weights} that they are from
     * @param fields a hash of its features' fields, which tells candidates of one form
     * @param valueFactor see {@link dev.regretless.learn.MeanValue#factorsOf}
     * @param next the sums for a later place
     */
    record Sums(
            int place,
            Object weights,
            long fields,
            SharedContext.Folded folded,
            double valueFactor,
            @Nullable Sums next) {
        /** Returns a list with these sums in place of any that it has for their place. */
        private Sums into(@Nullable Sums list) {
            return list != null && list.place < place
                    ? list.before(into(list.next))
                    : before(list != null && list.place == place ? list.next : list);
        }

        private Sums before(@Nullable Sums others) {
            return new Sums(place, weights, fields, folded, valueFactor, others);
        }
    }

    /** The row that the hashers of one pool give. */
    private record Hashed(HasherPool by, Features row) {}

    final @Nullable Sums sums(int place) {
        Sums found = sums;
        while (found != null && found.place != place) {
            found = found.next;
        }
        return found;
    }

    final void keep(Sums folded) {
        sums = folded.into(sums);
    }

    /** Adds its features to a row. */
    public abstract void hash(FeatureHasher hasher, Features row);

    /** Returns its row, which must not be changed. One that is scored only once is not worth a copy. */
    final Features hashed(HasherPool pool, FeatureHasher hasher, Features scratch) {
        Hashed known = hashed;
        if (known != null && known.by.equals(pool)) {
            return known.row;
        }
        scratch.clear();
        hash(hasher, scratch);
        if (hashedBefore) {
            hashed = new Hashed(pool, scratch.copy());
        }
        hashedBefore = true;
        return scratch;
    }

    /** Whether it has been scored before. Until then it may be one that is made for each auction, and keeps nothing. */
    final boolean isReused() {
        return hashed != null;
    }
}
