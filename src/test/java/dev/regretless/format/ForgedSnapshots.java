package dev.regretless.format;

import dev.regretless.model.Delivery;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.LearnerType;
import dev.regretless.settings.Options;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateWriter;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Snapshots with words changed and the checksums made right again, which is what random damage never gets to. */
final class ForgedSnapshots {
    /** Stands among the words where a section starts. No honest word has this value. */
    private static final long SECTION_MARK = 0x5ec7_10a5_5ec7_10a5L;

    private static final List<long[]> HONEST =
            Stream.of(LearnerType.values()).map(ForgedSnapshots::words).toList();

    /** Long runs of zeros, such as the AUC's bins, would take nearly all the edits. */
    private static final List<int[]> TARGETS = HONEST.stream()
            .map(words -> IntStream.range(0, words.length)
                    .filter(at -> at < 8 || IntStream.range(at - 8, at + 1).anyMatch(near -> words[near] != 0))
                    .toArray())
            .toList();

    private ForgedSnapshots() {}

    private static long[] words(LearnerType type) {
        var model = new Model(
                Rows.settings("{'learner':{'type':'%s'},'memory':'1MiB','clickWindow':'1s'}", Options.spelling(type)));
        model.apply(
                new TimedEvent(1, new Event.AddChallenger("c", Map.of("learner", Map.of("type", "ftrl")))),
                Delivery.DIRECT);
        Rows.train(model, Format.VW, "1 |f a:1\n0 |f a:-1\n0 |f a:1");
        model.apply(new TimedEvent(2, Rows.event(Event.Feed.IMPRESSIONS, Rows.impressions(0, 3))), Delivery.DIRECT);
        try {
            ByteBuffer stored = ByteBuffer.wrap(Rows.snapshot(model)).position(8);
            LongStream.Builder words = LongStream.builder();
            for (int length = stored.getInt();
                    length != 0;
                    length = stored.position(stored.position() + 4).getInt()) {
                if (length < 0) {
                    words.add(SECTION_MARK);
                }
                IntStream.range(0, length / 8).forEach(word -> words.add(stored.getLong()));
            }
            return words.build().toArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The recipe is a learner's number, and then edits of twelve bytes: which word, how, and a value. */
    static byte[] forge(byte[] recipe) {
        int type = Math.floorMod(recipe[0], HONEST.size());
        long[] words = HONEST.get(type).clone();
        for (ByteBuffer edits = ByteBuffer.wrap(recipe).position(1); edits.remaining() >= 12; ) {
            int choice = edits.getInt();
            int at = TARGETS.get(type)[Math.floorMod(choice >> 8, TARGETS.get(type).length)];
            words[at] = (choice & 1) == 0 ? edits.getLong() : words[at] ^ edits.getLong();
        }
        return StateWriter.toBytes(FormatLevel.NEWEST, out -> {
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
