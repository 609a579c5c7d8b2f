package dev.regretless.state;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.HexFormat;
import java.util.function.Consumer;

/** A 64-bit checksum of state, which does not depend on how tables happen to be laid out in memory. */
public final class StateDigest implements StateSink {
    private final HashStream64 ordered = Hashing.komihash5_0().hashStream();
    private final HashStream64 member = Hashing.komihash5_0().hashStream();

    private long members;

    private StateDigest() {}

    /** The checksum, as 16 hexadecimal digits, of what {@code state} writes. */
    public static String of(Consumer<StateSink> state) {
        var digest = new StateDigest();
        state.accept(digest);
        return HexFormat.of().toHexDigits(digest.ordered.putLong(digest.members).getAsLong());
    }

    @Override
    public void putSectionMark() {}

    @Override
    public void putLong(long value) {
        ordered.putLong(value);
    }

    @Override
    public void putMember(long[] words, int from, int length) {
        members += member.reset().putLongs(words, from, length).getAsLong();
    }

    @Override
    public void putTime(long epochMillis) {}

    @Override
    public void putTimed(Consumer<StateSink> part) {}
}
