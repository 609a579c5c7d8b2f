package dev.regretless.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SectionTest {
    private static final Section OLD = new Section("old", 1);
    private static final Section ADDED = new Section("added", 1);
    private static final Section LAST = new Section("last", 1);

    /** Each section holds the length of its name, this many times. That fills more than one block. */
    private static final int WORDS = 10_000;

    private static byte[] written(Section... sections) {
        return StateWriter.toBytes(FormatLevel.NEWEST, out -> {
            for (Section section : sections) {
                section.begin(out);
                for (int left = WORDS; left > 0; left--) {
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
        assertThat(read(written(OLD, ADDED, LAST), WORDS, OLD, ADDED, LAST)).containsExactly(30_000L, 50_000L, 40_000L);
        assertThat(read(written(OLD, LAST), WORDS, OLD, ADDED, LAST)).containsExactly(30_000L, -1L, 40_000L);
        assertThat(read(written(), WORDS, OLD, ADDED)).containsExactly(-1L, -1L);
    }

    @Test
    void prependedWordsAreReadFirstAndThenTheStreamGoesOn() throws IOException {
        long[] words = StateReader.read(ByteBuffer.wrap(written(OLD)), in -> {
            OLD.enter(in);
            in.getLongs(2);
            in.prepend(out -> out.putLong(8));
            in.prepend(out -> out.putLong(7));
            return in.getLongs(WORDS);
        });

        assertThat(words).startsWith(7, 8, 3);
        assertThat(LongStream.of(words).sum()).isEqualTo(15 + 3 * (WORDS - 2));
    }

    @Test
    void anUnknownSectionVersionOrLevelIsRefusedByName() {
        byte[] bytes = written(OLD, ADDED, LAST);
        byte[] newer = bytes.clone();
        ByteBuffer.wrap(newer).putInt(4, 99);

        assertThatThrownBy(() -> read(bytes, WORDS, OLD, LAST))
                .isInstanceOf(BadStateException.class)
                .hasMessageContaining("section 'added'");
        assertThatThrownBy(() -> read(bytes, WORDS, new Section("old", 2)))
                .hasMessageContaining("section old has version 1");
        assertThatThrownBy(() -> read(newer, WORDS, OLD, ADDED, LAST)).hasMessageContaining("has format 99");
    }

    @Test
    void aReaderCannotStopShortOfASectionsEndOrRunPastIt() {
        byte[] bytes = written(OLD, LAST);

        assertThatThrownBy(() -> read(bytes, WORDS - 1, OLD, LAST)).hasMessageContaining("goes on past its end");
        assertThatThrownBy(() -> read(bytes, WORDS + 1, OLD, LAST)).hasMessageContaining("cut short");
    }
}
