package dev.regretless.format.parquet;

import dev.regretless.input.InvalidInputException;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.brotli.BrotliCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Unpacks the pages of one Parquet file. A page may claim any size, so each is admitted before it is unpacked. */
final class ParquetCodecs implements CompressionCodecFactory {
    private final long maxBytes;
    private final long maxHeld;
    private long unpacked;

    /** The sum of each column's largest page in the present row group. */
    private long held;

    /** Takes the most that the whole file may unpack to, and the most that may be in memory at once. */
    ParquetCodecs(long maxBytes, long maxHeld) {
        this.maxBytes = maxBytes;
        this.maxHeld = maxHeld;
    }

    /** Admits a row group, whose packed bytes are all in memory while it is read. */
    void beginGroup(long packedBytes) {
        held = 0;
        hold(packedBytes);
    }

    private void hold(long bytes) {
        held += bytes;
        if (held > maxHeld) {
            throw InvalidInputException.tooLarge("a row group of the Parquet file needs more memory than the limit, "
                    + (maxHeld >> 20) + " MiB; write it with smaller row groups, or use a larger heap");
        }
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        return new BytesInputDecompressor() {
            private int largest;

            @Override
            public BytesInput decompress(BytesInput page, int size) throws IOException {
                unpacked += Math.max(0, size);
                if (unpacked > maxBytes) {
                    throw InvalidInputException.tooLarge(
                            "the Parquet file unpacks to more than the limit, " + maxBytes + " bytes");
                }
                hold(Math.max(0, size - largest));
                largest = Math.max(largest, size);
                // A page of only nulls may have no bytes to unpack.
                if (size == 0) {
                    return BytesInput.empty();
                } else if (codec == CompressionCodecName.SNAPPY) {
                    return BytesInput.from(unsnappy(page.toInputStream().readAllBytes(), size));
                }
                try (InputStream in = open(codec, page.toInputStream())) {
                    byte[] bytes = new byte[size];
                    new DataInputStream(in).readFully(bytes);
                    return BytesInput.from(bytes);
                }
            }

            @Override
            public void decompress(ByteBuffer page, int packedSize, ByteBuffer into, int size) {
                throw new UnsupportedOperationException("only pages in the heap are read");
            }

            @Override
            public void release() {}
        };
    }

    /** A copy may reach back to the start of its page. The native decoder trusts the length that a page states. */
    private static byte[] unsnappy(byte[] page, int size) throws IOException {
        if (Snappy.uncompressedLength(page) != size) {
            throw new IOException("a page has another size than its header says");
        }
        return Snappy.uncompress(page);
    }

    private static InputStream open(CompressionCodecName codec, InputStream page) throws IOException {
        return switch (codec) {
            case UNCOMPRESSED -> page;
            case GZIP -> new GZIPInputStream(page);
            case ZSTD -> new ZstdCompressorInputStream(page);
            case BROTLI -> new BrotliCompressorInputStream(page);
            case LZ4_RAW -> new BlockLZ4CompressorInputStream(page);
            default ->
                throw new InvalidInputException("the Parquet file has the codec " + codec
                        + ", which is not read; write it with snappy or zstd");
        };
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        throw new UnsupportedOperationException("files are only read");
    }

    @Override
    public void release() {}
}
