package dev.regretless.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class HostileInputTest {
    private static final List<String> SPLINTERS = List.of(
            "\"",
            "\\",
            "\n",
            "\r",
            "|",
            ":",
            ",",
            ";",
            "[",
            "]",
            "{",
            "}",
            "null",
            "1e999",
            "-",
            "\u0000",
            "NaN",
            "\\ud800",
            " ",
            "9".repeat(400));
    private static final long[] WORDS = LongStream.concat(
                    LongStream.of(0, 1, -1, 2, 511, Integer.MAX_VALUE, Long.MAX_VALUE, Long.MIN_VALUE),
                    DoubleStream.of(-1, -0.5, 1e308, -1e308, 1e-308, 1e30, Double.NaN)
                            .mapToLong(Double::doubleToLongBits))
            .toArray();

    @Test
    void mangledTextIsTakenOrRefusedCleanly() throws IOException {
        var random = new SplittableRandom(1);
        for (byte[] seed : ParserTargets.seeds().stream()
                .filter(seed -> seed[0] < 9 || seed[0] == 10)
                .toList()) {
            assertThat(ParserTargets.accepts(seed)).isTrue();
            int accepted = 0;
            for (int round = 0; round < 5000; round++) {
                var text = new StringBuilder(new String(seed, StandardCharsets.ISO_8859_1));
                for (int edits = 1 + random.nextInt(3); edits > 0 && text.length() > 1; edits--) {
                    int at = random.nextInt(1, text.length());
                    String splinter = random.nextInt(4) == 0
                            ? Character.toString(random.nextInt(256))
                            : SPLINTERS.get(random.nextInt(SPLINTERS.size()));
                    text.replace(at, at + random.nextInt(4), random.nextInt(5) == 0 ? "" : splinter);
                }
                accepted += accepts(text.toString().getBytes(StandardCharsets.ISO_8859_1)) ? 1 : 0;
            }
            // Both outcomes must be common, or the edits test little.
            assertThat(accepted).isBetween(100, 4000);
        }
    }

    /** The snapshots of earlier releases are larger, and more of their words are weights, which may be anything. */
    @ParameterizedTest
    @CsvSource({"0, 8, 12000, 4000, 8000", "8, 3, 1500, 300, 1400"})
    void forgedSnapshotsAreTakenOrRefusedCleanly(int first, int kinds, int rounds, long least, long most) {
        var random = new SplittableRandom(1);
        long accepted = IntStream.range(0, rounds)
                .filter(round -> accepts(ByteBuffer.allocate(14)
                        .put((byte) 9)
                        .put((byte) (first + round % kinds))
                        .putInt(random.nextInt())
                        .putLong(WORDS[random.nextInt(WORDS.length)])
                        .array()))
                .count();
        assertThat(accepted).isBetween(least, most);
    }

    @Test
    void forgedWeightsAreTakenOrRefusedCleanly() {
        var random = new SplittableRandom(1);
        long accepted = IntStream.range(0, 2000)
                .filter(round -> accepts(ByteBuffer.allocate(14)
                        .put((byte) ParserTargets.WEIGHTS)
                        .put((byte) round)
                        .putInt(random.nextInt())
                        .putLong(WORDS[random.nextInt(WORDS.length)])
                        .array()))
                .count();
        assertThat(accepted).isBetween(400L, 1900L);
    }

    private static boolean accepts(byte[] input) {
        try {
            return ParserTargets.accepts(input);
        } catch (IOException | RuntimeException | AssertionError e) {
            throw new AssertionError("on input " + HexFormat.of().formatHex(input), e);
        }
    }
}
