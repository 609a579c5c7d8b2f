package dev.regretless.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;

/** Receives a structure's state in a fixed order. {@link StateReader} has the matching reads. */
public interface StateSink {

    void putLong(long value);

    /** Marks where a {@link Section} starts, and so where the one before it ends. */
    void putSectionMark();

    /** Writes one member of an unordered set, such as a slot of a salted hash table. Checksums ignore their order. */
    default void putMember(long[] words, int from, int length) {
        for (int i = 0; i < length; i++) {
            putLong(words[from + i]);
        }
    }

    /** Writes a part that depends on when events came. Checksums leave it out, as they do a time. */
    default void putTimed(Consumer<StateSink> part) {
        part.accept(this);
    }

    /** Writes a wall-clock time. Checksums leave it out, so that two runs of the same events agree. */
    default void putTime(long epochMillis) {
        putLong(epochMillis);
    }

    default void putLongs(long[] values) {
        for (long value : values) {
            putLong(value);
        }
    }

    default void putDouble(double value) {
        putLong(Double.doubleToLongBits(value));
    }

    default void putDoubles(double[] values) {
        for (double value : values) {
            putDouble(value);
        }
    }

    default void putBoolean(boolean value) {
        putLong(value ? 1 : 0);
    }

    default void putString(String text) {
        putBytes(ByteBuffer.wrap(text.getBytes(UTF_8)));
    }

    /** Writes the buffer's remaining bytes, and consumes them. */
    default void putBytes(ByteBuffer bytes) {
        putLong(bytes.remaining());
        bytes.order(ByteOrder.BIG_ENDIAN);
        while (bytes.remaining() >= Long.BYTES) {
            putLong(bytes.getLong());
        }
        if (bytes.hasRemaining()) {
            putLong(ByteBuffer.allocate(Long.BYTES).put(bytes).getLong(0));
        }
    }
}
