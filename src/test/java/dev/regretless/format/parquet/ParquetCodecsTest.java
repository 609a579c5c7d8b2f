package dev.regretless.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SplittableRandom;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ParquetCodecsTest {
    private static byte[] unpacked(CompressionCodecName codec, byte[] page, int size) throws IOException {
        return new ParquetCodecs(Long.MAX_VALUE, Long.MAX_VALUE)
                .getDecompressor(codec)
                .decompress(BytesInput.from(page), size)
                .toInputStream()
                .readAllBytes();
    }

    /** The page is a length, a literal of 100,000 bytes, and a copy of four bytes from its start. */
    @Test
    void aSnappyCopyMayReachBackPast64KiB() throws IOException {
        byte[] literal = new byte[100_000];
        new SplittableRandom(1).nextBytes(literal);
        ByteBuffer page = ByteBuffer.allocate(literal.length + 13).order(ByteOrder.LITTLE_ENDIAN);
        page.put(HexFormat.of().parseHex("a48d06fc")).putInt(literal.length - 1).put(literal);
        page.put((byte) 0x0f).putInt(literal.length);

        assertThat(unpacked(CompressionCodecName.SNAPPY, page.array(), literal.length + 4))
                .startsWith(literal)
                .endsWith(Arrays.copyOf(literal, 4));
        assertThatThrownBy(() -> unpacked(CompressionCodecName.SNAPPY, page.array(), 9))
                .hasMessageContaining("another size");
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "GZIP", "ZSTD"})
    void aPageOfOnlyNullsMayHaveNoBytes(CompressionCodecName codec) throws IOException {
        assertThat(unpacked(codec, new byte[0], 0)).isEmpty();
    }
}
