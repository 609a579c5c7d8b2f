package dev.regretless.server.http;

import dev.regretless.error.InvalidInputException;
import dev.regretless.format.Text;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipException;

/** A body as {@link Text#open} reads it, unzipped if it was gzipped, with a limit on its unzipped size. */
public final class UnzippedInput extends InputStream {
    private final InputStream in;
    private final long limit;
    private long count;

    public UnzippedInput(InputStream body, long limit) throws IOException {
        this.limit = limit;
        try {
            this.in = Text.open(body);
        } catch (ZipException | EOFException e) {
            throw damaged();
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            int read = in.read(into, offset, length);
            count += Math.max(0, read);
            if (count > limit) {
                throw BoundedInput.tooLarge(limit);
            }
            return read;
        } catch (ZipException | EOFException e) {
            throw damaged();
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private static InvalidInputException damaged() {
        return new InvalidInputException("the body is gzipped, and damaged or cut short");
    }
}
