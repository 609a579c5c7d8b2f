package dev.regretless.feature;

import static dev.regretless.support.GivenInteractions.field;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateWriter;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FieldNamesTest {
    private final FeatureHasher hasher = new FeatureHasher(
            Rows.settings("{'features':{'fields':{'secret':'ignore'}}}").features(), InputLimits.DEFAULT);
    private FieldNames directory = FieldNames.NONE;

    /** Reads one request's fields, and returns how many names it had to carry. */
    private int send(Stream<String> names) {
        hasher.noteNamesMissingFrom(directory);
        names.forEach(hasher::field);
        directory = directory.with(hasher.notedNames());
        return hasher.notedNames().size();
    }

    @Test
    void aNameIsCarriedOnceInItsFirstSpellingAndAnIgnoredOneNever() {
        assertThat(send(Stream.of(" Site", "site", "secret"))).isEqualTo(1);
        hasher.field("AD");
        assertThat(send(Stream.of("SITE", "ad"))).isEqualTo(1);
        assertThat(send(Stream.of("site", "AD"))).isZero();
        assertThat(Stream.of("site", "ad", "secret").map(name -> directory.get(field(name))))
                .containsExactly("Site", "ad", null);
    }

    @Test
    void aNameWhoseRequestWasRefusedIsCarriedAgain() {
        hasher.noteNamesMissingFrom(directory);
        hasher.field("site");
        assertThat(send(Stream.of("site"))).isEqualTo(1);
    }

    @Test
    void aFloodOfNamesNeitherPushesOutTheFirstNorLocksOutLaterOnes() throws IOException {
        send(Stream.of("site"));
        for (int request = 0; request < 5; request++) {
            String prefix = "junk" + request + "-";
            assertThat(send(IntStream.range(0, 2000).mapToObj(i -> prefix + i))).isEqualTo(FieldNames.KEPT);
        }
        FieldNames restarted = StateReader.read(ByteBuffer.wrap(stored(directory)), FieldNames::read);
        send(Stream.of("late"));

        assertThat(directory.size()).isEqualTo(FieldNames.CAPACITY);
        assertThat(Stream.of("site", "late").map(name -> directory.get(field(name))))
                .containsExactly("site", "late");
        assertThat(stored(restarted.with(hasher.notedNames()))).isEqualTo(stored(directory));
    }

    @Test
    void aLongOrUnprintableNameIsStoredShortAndPrintable() {
        String emoji = Character.toString(0x1f600);
        String broken = "a\nb" + (char) 27 + (char) 0xd800;
        send(Stream.of(emoji.repeat(500), broken));
        assertThat(directory.get(field(emoji.repeat(500)))).isEqualTo(emoji.repeat(61) + "...");
        assertThat(directory.get(field(broken))).isEqualTo("a?b??");
        assertThat((long) stored(directory).length).isLessThan(directory.bytes());
    }

    private static byte[] stored(FieldNames names) {
        return StateWriter.toBytes(FormatLevel.V2, names::write);
    }
}
