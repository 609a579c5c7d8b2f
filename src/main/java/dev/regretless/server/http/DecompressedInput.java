package dev.regretless.server.http;

import dev.regretless.format.text.Text;
import java.io.IOException;
import java.io.InputStream;

/** A body as {@link Text#open} reads it, unpacked if it was compressed, with a limit on its unpacked size. */
public final class DecompressedInput extends InputStream {
    private final InputStream in;
    private final long limit;
    private long count;

    public DecompressedInput(InputStream body, long limit) throws IOException {
        this.limit = limit;
        this.in = Text.open(body);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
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
