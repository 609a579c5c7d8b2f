package dev.regretless.feature;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/** The hashes that logs and snapshots hold. They are part of the stored format and never change. None is 0. */
public final class Hashes {
    private static final Hasher64 HASHER = Hashing.komihash5_0();

    private Hashes() {}

    public static long of(byte[] bytes, int from, int to) {
        return nonZero(HASHER.hashBytesToLong(bytes, from, to - from));
    }

    public static long of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return of(bytes, 0, bytes.length);
    }

    /** A hash of an ordered pair, by the finaliser of SplitMix64. */
    public static long pair(long first, long second) {
        long h = first * 0x9e3779b97f4a7c15L + second;
        h = (h ^ (h >>> 30)) * 0xbf58476d1ce4e5b9L;
        h = (h ^ (h >>> 27)) * 0x94d049bb133111ebL;
        return nonZero(h ^ (h >>> 31));
    }

    private static long nonZero(long hash) {
        return hash == 0 ? 1 : hash;
    }
}
