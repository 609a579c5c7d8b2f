package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.KeyRing;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sample of the unclicked impressions that the join has forgotten, so that late clicks can be counted at any traffic.
 * An id that leaves one tier enters the next with a chance of one in eight, decided by its hash. A click that is found
 * in the first tier so stands for 8, one in the second for 64, and so on.
 */
final class IdSample {
    private static final int TIERS = 6;
    private static final int BITS_A_TIER = 3;
    private static final int TIER_IDS = 1 << 16;

    /** An id's word is its entry in {@link Impressions}, times two, plus this once it has had its click. */
    private static final int HAS_CLICK = 1;

    private final List<KeyRing> tiers =
            Stream.generate(() -> new KeyRing(1, TIER_IDS)).limit(TIERS).toList();

    /**
     * A click's impression.
     *
     * @param weight how many clicks it stands for, or 0 if it is a repeat
     */
    record Match(long entry, double weight) {}

    void offer(long id, long entry) {
        offer(0, id, entry << 1);
    }

    private void offer(int tier, long id, long word) {
        if (tier < TIERS && qualifies(id, tier) && tiers.get(tier).find(id) < 0) {
            KeyRing ring = tiers.get(tier);
            if (ring.size() == TIER_IDS) {
                offer(tier + 1, ring.key(ring.first()), ring.get(ring.first(), 0));
            }
            ring.set(ring.add(id), 0, word);
        }
    }

    /** Notes a click, or returns null if its impression is not in the sample. */
    @Nullable
    Match click(long id) {
        for (int tier = 0; tier < TIERS && qualifies(id, tier); tier++) {
            KeyRing ring = tiers.get(tier);
            long found = ring.find(id);
            if (found >= 0) {
                long word = ring.get(found, 0);
                ring.set(found, 0, word | HAS_CLICK);
                return new Match(word >>> 1, (word & HAS_CLICK) == 0 ? 1 << (BITS_A_TIER * (tier + 1)) : 0);
            }
        }
        return null;
    }

    void removeBefore(long entry) {
        for (KeyRing ring : tiers) {
            while (ring.size() > 0 && ring.get(ring.first(), 0) >>> 1 < entry) {
                ring.removeFirst();
            }
        }
    }

    private static boolean qualifies(long id, int tier) {
        return Long.numberOfLeadingZeros(id) >= BITS_A_TIER * (tier + 1);
    }

    long bytes() {
        long bytes = 0;
        for (KeyRing ring : tiers) {
            bytes += ring.bytes();
        }
        return bytes;
    }

    void write(StateSink out) {
        tiers.forEach(ring -> ring.write(out, entry -> out.putLong(ring.get(entry, 0))));
    }

    void read(StateReader in) throws IOException {
        for (KeyRing ring : tiers) {
            ring.read(in);
        }
    }
}
