package dev.regretless.format.parquet;

import dev.regretless.format.text.ChannelInput;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** A Parquet file that is in memory or already open, such as a request's body. */
public final class ParquetBytes implements InputFile {
    private final SeekableByteChannel bytes;

    public ParquetBytes(SeekableByteChannel bytes) {
        this.bytes = bytes;
    }

    @Override
    public long getLength() throws IOException {
        return bytes.size();
    }

    @Override
    public SeekableInputStream newStream() {
        var in = new ChannelInput(bytes);
        return new DelegatingSeekableInputStream(in) {
            @Override
            public long getPos() {
                return in.position();
            }

            @Override
            public void seek(long position) {
                in.seek(position);
            }
        };
    }
}
