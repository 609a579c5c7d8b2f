package dev.regretless.server.http;

import dev.regretless.format.text.BlockInput;
import dev.regretless.format.text.Compression;
import java.io.IOException;
import java.io.InputStream;

/** A body, unpacked if it was compressed, with a limit on its unpacked size. */
public final class DecompressedInput extends BlockInput {
    private final InputStream in;
    private final long limit;
    private long count;

    public DecompressedInput(InputStream body, long limit) throws IOException {
        this.limit = limit;
        this.in = Compression.unpack(body).bytes();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int read = in.read(into, offset, length);
        count += Math.max(0, read);
        if (count > limit) {
            throw Spool.tooLarge(limit);
        }
        return read;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
