package dev.regretless.predict;

import dev.regretless.feature.Hashes;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Names;
import dev.regretless.input.UserText;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which arm serves each unit. A unit is hashed to one of many <em>buckets</em>, and a challenger owns as many of those
 * as its share calls for. The rest are the serving learner's. It is immutable.
 *
 * @param buckets those of each challenger that has any, by name
 */
public record Split(SortedMap<String, BitSet> buckets) {
    public static final int BUCKETS = 10_000;
    public static final String SERVING = "serving";
    public static final Split NONE = new Split(new TreeMap<>());

    private static final long SALT = Hashes.of("unit");

    /** Takes the hash of a unit's name. */
    public static int bucketOf(long unit) {
        return (int) (Hashes.uniform(unit, SALT) * BUCKETS);
    }

    /** Returns how many buckets a share is, to the nearest. */
    public static int bucketsIn(double share) {
        return (int) Math.round(share * BUCKETS);
    }

    public String armOf(int bucket) {
        for (Map.Entry<String, BitSet> arm : buckets.entrySet()) {
            if (arm.getValue().get(bucket)) {
                return arm.getKey();
            }
        }
        return SERVING;
    }

    /** Returns how many buckets an arm has. */
    public int sizeOf(String arm) {
        return arm.equals(SERVING)
                ? BUCKETS
                        - buckets.values().stream()
                                .mapToInt(BitSet::cardinality)
                                .sum()
                : buckets.getOrDefault(arm, new BitSet()).cardinality();
    }

    /**
     * Returns this split with another share for one challenger. Units move only between it and the serving learner,
     * and only in one direction. Its name decides where it begins, so that the same units are not in every test.
     *
     * @throws InvalidInputException if the shares would add up to more than 1
     */
    public Split with(String challenger, double share) {
        int wanted = bucketsIn(share);
        if (wanted > 0 && challenger.equals(SERVING)) {
            throw new InvalidInputException("share", "needs a challenger with another name than 'serving'");
        } else if (wanted > sizeOf(challenger) + sizeOf(SERVING)) {
            throw new InvalidInputException(
                    "share",
                    "would make the shares add up to more than 1; at most "
                            + UserText.plain((double) (sizeOf(challenger) + sizeOf(SERVING)) / BUCKETS) + " is left");
        }
        int first = bucketOf(Hashes.of(challenger));
        var own = new BitSet();
        Stream.of(challenger, SERVING)
                .flatMapToInt(arm -> IntStream.range(first, first + BUCKETS)
                        .map(bucket -> bucket % BUCKETS)
                        .filter(bucket -> armOf(bucket).equals(arm)))
                .limit(wanted)
                .forEach(own::set);
        var changed = new TreeMap<>(buckets);
        changed.compute(challenger, (name, old) -> own.isEmpty() ? null : own);
        return new Split(changed);
    }

    public void write(StateSink out) {
        out.putLong(buckets.size());
        buckets.forEach((name, own) -> {
            out.putString(name);
            out.putBytes(ByteBuffer.wrap(own.toByteArray()));
        });
    }

    public static Split read(StateReader in) throws IOException {
        var buckets = new TreeMap<String, BitSet>();
        var taken = new BitSet();
        for (int left = in.getCount(Arms.MAX_CHALLENGERS); left > 0; left--) {
            String name = in.getString();
            BitSet own = BitSet.valueOf(in.getBytes(BUCKETS / Byte.SIZE));
            StateReader.require(
                    Names.isValid(name) && !name.equals(SERVING) && !own.isEmpty() && !own.intersects(taken),
                    "its shares do not add up");
            taken.or(own);
            buckets.put(name, own);
        }
        return new Split(buckets);
    }
}
