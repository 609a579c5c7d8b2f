package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Stores rows that are kept one by one, as {@link ExampleBatch#pack} makes them. */
final class PackedRows {
    private static final int MAX_BYTES = 1 << 24;

    private PackedRows() {}

    static void write(StateSink out, byte[] packed) {
        out.putBytes(ByteBuffer.wrap(packed));
    }

    static byte[] read(StateReader in) throws IOException {
        ByteBuffer stored = in.getBytes(MAX_BYTES);
        byte[] packed = new byte[stored.remaining()];
        stored.get(packed);
        StateReader.require(ExampleBatch.unpack(packed, new Example()).isSound(), "it holds an impossible impression");
        return packed;
    }
}
