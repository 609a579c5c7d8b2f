package dev.regretless.format.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** A Parquet file in memory, such as a request's body. */
public final class ParquetBytes implements InputFile {
    private final byte[] bytes;

    public ParquetBytes(byte[] bytes) {
        this.bytes = bytes;
    }

    @Override
    public long getLength() {
        return bytes.length;
    }

    @Override
    public SeekableInputStream newStream() {
        var in = new ByteArrayInputStream(bytes);
        return new DelegatingSeekableInputStream(in) {
            @Override
            public long getPos() {
                return bytes.length - (long) in.available();
            }

            @Override
            public void seek(long position) throws IOException {
                in.reset();
                in.skipNBytes(position);
            }
        };
    }
}
