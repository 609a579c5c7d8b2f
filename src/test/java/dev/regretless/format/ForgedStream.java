package dev.regretless.format;

import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateWriter;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A state stream with words changed and the checksums made right again, which is what random damage never gets to. */
final class ForgedStream {
    /** Stands among the words where a section starts. No honest word has this value. */
    private static final long SECTION_MARK = 0x5ec7_10a5_5ec7_10a5L;

    private final FormatLevel level;
    private final long[] honest;

    /** Long runs of zeros, such as the AUC's bins, would take nearly all the edits. */
    private final int[] targets;

    ForgedStream(byte[] stream) {
        ByteBuffer stored = ByteBuffer.wrap(stream).position(8);
        level = FormatLevel.values()[stored.getInt(4) - 1];
        LongStream.Builder words = LongStream.builder();
        for (int length = stored.getInt();
                length != 0;
                length = stored.position(stored.position() + 4).getInt()) {
            if (length < 0) {
                words.add(SECTION_MARK);
            }
            IntStream.range(0, length / 8).forEach(word -> words.add(stored.getLong()));
        }
        honest = words.build().toArray();
        targets = IntStream.range(0, honest.length)
                .filter(at -> at < 8 || IntStream.range(at - 8, at + 1).anyMatch(near -> honest[near] != 0))
                .toArray();
    }

    /** After its first byte, the recipe has edits of twelve bytes: which word, how, and a value. */
    byte[] forge(byte[] recipe) {
        long[] words = honest.clone();
        for (ByteBuffer edits = ByteBuffer.wrap(recipe).position(1); edits.remaining() >= 12; ) {
            int choice = edits.getInt();
            int at = targets[Math.floorMod(choice >> 8, targets.length)];
            words[at] = (choice & 1) == 0 ? edits.getLong() : words[at] ^ edits.getLong();
        }
        return StateWriter.toBytes(level, out -> {
            for (long word : words) {
                if (word == SECTION_MARK) {
                    out.putSectionMark();
                } else {
                    out.putLong(word);
                }
            }
        });
    }
}
