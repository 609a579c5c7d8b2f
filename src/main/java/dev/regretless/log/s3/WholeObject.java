package dev.regretless.log.s3;

import java.io.IOException;
import java.io.InputStream;

/**
 * An object's content, as a stream that throws if it ends before the expected length. JDK 17 reports a dropped
 * connection as a normal end of stream, which would make a valid snapshot look damaged.
 */
final class WholeObject extends InputStream {
    private final InputStream in;
    private long left;

    WholeObject(InputStream in, long length) {
        this.in = in;
        this.left = length;
    }

    @Override
    public int read() throws IOException {
        int next = in.read();
        count(next < 0 ? -1 : 1);
        return next;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        return count(in.read(into, offset, length));
    }

    private int count(int read) throws IOException {
        if (read < 0 && left > 0) {
            throw new IOException("S3: the connection closed " + left + " bytes before the object's end");
        }
        left -= Math.max(0, read);
        return read;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
