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
 * Writes state as a magic number, a {@link FormatLevel} and then blocks of {@code [length, words, CRC-32C]}. Each CRC
 * covers all words so far, so a reader verifies every block before it uses it. An empty block ends the stream, and a
 * block with the length −1 starts a {@link Section}. Sections therefore need no length prefix, and can be written
 * without being buffered in memory.
 */
public final class StateWriter implements StateSink {
    static final int MAGIC = 0x52475354; // "RGST"
    static final int SECTION_MARK = -1;
    static final int BLOCK_BYTES = 1 << 16;

    private final DataOutputStream out;
    private final ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
    private final CRC32C crc;

    private StateWriter(OutputStream out, FormatLevel level) {

        this.crc = newChecksum(level);
        this.out = new DataOutputStream(new BufferedOutputStream(out, 2 * BLOCK_BYTES));
    }

    /** Starts a checksum. From level 2 on, it also covers the level's number. */
    static CRC32C newChecksum(FormatLevel level) {
        var crc = new CRC32C();
        if (level != FormatLevel.V1) {
            crc.update(level.number());
        }
        return crc;
    }

    /** Writes a whole stream, and leaves {@code out} open. */
    public static void write(OutputStream out, FormatLevel level, Consumer<StateSink> state) throws IOException {
        var writer = new StateWriter(out, level);
        writer.out.writeInt(MAGIC);
        writer.out.writeInt(level.number());
        try {
            state.accept(writer);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        writer.endBlock();
        writer.writeEmptyBlock(0);
        writer.out.flush();
    }

    /** A whole stream in memory, for small state. */
    public static byte[] toBytes(FormatLevel level, Consumer<StateSink> state) {
        var bytes = new ByteArrayOutputStream();
        try {
            write(bytes, level, state);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @Override
    public void putSectionMark() {
        try {
            endBlock();
            writeEmptyBlock(SECTION_MARK);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void putLong(long value) {
        makeRoom();
        block.putLong(value);
    }

    @Override
    public void putLongs(long[] values) {
        for (int at = 0; at < values.length; ) {
            makeRoom();
            int count = Math.min(values.length - at, block.remaining() / Long.BYTES);
            block.asLongBuffer().put(values, at, count);
            block.position(block.position() + count * Long.BYTES);
            at += count;
        }
    }

    private void makeRoom() {
        if (!block.hasRemaining()) {
            try {
                endBlock();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void writeEmptyBlock(int length) throws IOException {
        out.writeInt(length);
        out.writeInt((int) crc.getValue());
    }

    private void endBlock() throws IOException {
        if (block.position() == 0) {
            return;
        }
        crc.update(block.array(), 0, block.position());
        out.writeInt(block.position());
        out.write(block.array(), 0, block.position());
        out.writeInt((int) crc.getValue());
        block.clear();
    }
}
