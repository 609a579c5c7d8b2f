package dev.regretless.state;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * Writes state as a magic number, a format version and then blocks of {@code [length, words, CRC-32C]}. Each CRC covers
 * all words so far, and an empty block ends the stream, so a reader trusts no byte that it has not checked.
 */
public final class StateWriter implements StateSink {
    static final int MAGIC = 0x52475354; // "RGST"
    static final int FORMAT = 1;
    static final int BLOCK_BYTES = 1 << 16;

    private final DataOutputStream out;
    private final ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
    private final CRC32C crc = new CRC32C();

    private StateWriter(OutputStream out) {
        this.out = new DataOutputStream(new BufferedOutputStream(out, 2 * BLOCK_BYTES));
    }

    /** Writes a whole stream, and leaves {@code out} open. */
    public static void write(OutputStream out, Consumer<StateSink> state) throws IOException {
        var writer = new StateWriter(out);
        writer.out.writeInt(MAGIC);
        writer.out.writeInt(FORMAT);
        try {
            state.accept(writer);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        if (writer.block.position() > 0) {
            writer.endBlock();
        }
        writer.endBlock();
        writer.out.flush();
    }

    /** A whole stream in memory, for small state. */
    public static byte[] toBytes(Consumer<StateSink> state) {
        var bytes = new ByteArrayOutputStream();
        try {
            write(bytes, state);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @Override
    public void putLong(long value) {
        if (!block.hasRemaining()) {
            try {
                endBlock();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        block.putLong(value);
    }

    private void endBlock() throws IOException {
        crc.update(block.array(), 0, block.position());
        out.writeInt(block.position());
        out.write(block.array(), 0, block.position());
        out.writeInt((int) crc.getValue());
        block.clear();
    }
}
