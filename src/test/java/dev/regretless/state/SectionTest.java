package dev.regretless.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SectionTest {
    private static final Section OLD = Section.of("old", FormatLevel.V1);
    private static final Section ADDED = Section.of("added", FormatLevel.V2);
    private static final Section LAST = Section.of("last", FormatLevel.V1);

    /** Each section holds the length of its name, this many times. That fills more than one block. */
    private static final int WORDS = 10_000;

    private static byte[] written(FormatLevel level, Section... sections) {
        return StateWriter.toBytes(level, out -> {
            for (Section section : sections) {
                for (int left = section.begin(out) ? WORDS : 0; left > 0; left--) {
                    out.putLong(section.name().length());
                }
            }
        });
    }

    /** The sum of each section's words, or −1 where it is missing. */
    private static List<Long> read(byte[] bytes, int words, Section... sections) throws IOException {
        return StateReader.read(ByteBuffer.wrap(bytes), in -> {
            var sums = new ArrayList<Long>();
            for (Section section : sections) {
                long sum = section.enter(in) ? 0 : -1;
                for (int i = 0; sum >= 0 && i < words; i++) {
                    sum += in.getLong();
                }
                sums.add(sum);
            }
            return sums;
        });
    }

    @Test
    void aMissingSectionKeepsItsDefault() throws IOException {
        assertThat(read(written(FormatLevel.V2, OLD, ADDED, LAST), WORDS, OLD, ADDED, LAST))
                .containsExactly(30_000L, 50_000L, 40_000L);
        assertThat(read(written(FormatLevel.V2, OLD, LAST), WORDS, OLD, ADDED, LAST))
                .containsExactly(30_000L, -1L, 40_000L);
        assertThat(read(written(FormatLevel.V2), WORDS, OLD, ADDED)).containsExactly(-1L, -1L);
    }

    @Test
    void aLaterSectionLeavesTheBytesOfAnEarlierLevelAsTheyWere() throws IOException {
        byte[] bytes = written(FormatLevel.V1, OLD, ADDED, LAST);

        assertThat(bytes).isEqualTo(written(FormatLevel.V1, OLD, LAST));
        assertThat(read(bytes, WORDS, OLD, ADDED, LAST)).containsExactly(30_000L, -1L, 40_000L);
    }

    @Test
    void anUnknownSectionVersionOrLevelIsRefusedByName() {
        byte[] bytes = written(FormatLevel.V2, OLD, ADDED, LAST);
        byte[] newer = bytes.clone();
        ByteBuffer.wrap(newer).putInt(4, 99);

        assertThatThrownBy(() -> read(bytes, WORDS, OLD, LAST))
                .isInstanceOf(BadStateException.class)
                .hasMessageContaining("section 'added'");
        assertThatThrownBy(() -> read(bytes, WORDS, Section.of("old", FormatLevel.V1, FormatLevel.V2)))
                .hasMessageContaining("section old has version 1");
        assertThatThrownBy(() -> read(newer, WORDS, OLD, ADDED, LAST)).hasMessageContaining("has format 99");
    }

    @Test
    void aReaderCannotStopShortOfASectionsEndOrRunPastIt() {
        byte[] bytes = written(FormatLevel.V2, OLD, LAST);

        assertThatThrownBy(() -> read(bytes, WORDS - 1, OLD, LAST)).hasMessageContaining("goes on past its end");
        assertThatThrownBy(() -> read(bytes, WORDS + 1, OLD, LAST)).hasMessageContaining("cut short");
    }
}
