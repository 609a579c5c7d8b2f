package dev.regretless.table;

import java.security.SecureRandom;
import java.util.SplittableRandom;

/**
 * Chooses a key's home slot in an open-addressing table. The hash has a secret salt that differs in each process, so an
 * attacker cannot choose keys that collide. As a consequence, no result may depend on a table's layout.
 */
public final class Placement {
    private final long salt = Seeds.next();

    /** A slot from 0 to {@code slots - 1}. */
    public int of(long key, int slots) {
        long h = (key ^ salt) * 0x9e3779b97f4a7c15L;
        h = (h ^ (h >>> 32)) * 0xbf58476d1ce4e5b9L;
        return (int) (((h >>> 32) * slots) >>> 32);
    }

    /** The same by one multiplication, for a small table of hashes that is soon emptied. Its size is a power of two. */
    public int inCache(long key, int slots) {
        return (int) ((key * (salt | 1)) >>> (Long.SIZE - Integer.numberOfTrailingZeros(slots)));
    }

    private static final class Seeds {
        private static final SplittableRandom RANDOM = new SplittableRandom(new SecureRandom().nextLong());

        static synchronized long next() {
            return RANDOM.nextLong();
        }
    }
}
