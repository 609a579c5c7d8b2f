package dev.regretless.follow;

import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.BadStateException;
import dev.regretless.state.StateReader;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.TableChanges;
import dev.regretless.table.TableCopy;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An answer of a {@link WeightsFeed}, read to its end and checked. Reading one changes nothing that is being served.
 *
 * @param copy a full copy, or null if the answer has only deltas
 * @param currentAfterNanos when its last state was known to be current, counted from when the request came
 */
record Answer(@Nullable Weights copy, List<Delta> deltas, long currentAfterNanos) {
    /**
     * A delta is held whole, then in a table of its own, and its features may all be new to the copy's sparse tables.
     */
    private static final int HEAP_FOR_A_DELTAS_BYTE = 4;

    /** Sets heap aside for so many bytes beyond those that the follower's copy holds. */
    interface Room {
        void claim(long bytes) throws UnusableWeights;
    }

    /** A state, and the tables that belong to it. */
    record Weights(SmallState state, List<TableCopy> tables) {
        long bytes() {
            return tables.stream().mapToLong(copy -> copy.table().bytes()).sum();
        }

        /** Changes the tables in place. */
        Weights after(Delta delta) {
            for (int i = 0; i < tables.size(); i++) {
                tables.get(i).apply(delta.tables().get(i));
            }
            return new Weights(delta.to(), tables);
        }
    }

    /** @param held what the request's cursor named, if it had one */
    static Answer read(InputStream bytes, @Nullable Weights held, Room room) throws IOException {
        return StateReader.read(bytes, in -> {
            Frame first = Frame.read(in);
            if (first == Frame.COPY) {
                return readCopy(in, room);
            } else if (held == null) {
                throw new BadStateException("it is not a full copy");
            }
            var deltas = new ArrayList<Delta>();
            Cursor at = held.state.cursor();
            for (Frame frame = first; frame != Frame.END; frame = Frame.read(in)) {
                StateReader.require(frame == Frame.DELTA, "its frames are out of order");
                Delta delta = Delta.read(in, at, held.tables);
                deltas.add(delta);
                room.claim(deltas.stream().mapToLong(Delta::bytes).sum() * HEAP_FOR_A_DELTAS_BYTE);
                at = delta.to().cursor();
            }
            return new Answer(null, deltas, in.getLong());
        });
    }

    private static Answer readCopy(StateReader in, Room room) throws IOException {
        SmallState start = SmallState.read(in);
        var copy = new Weights(start, allocate(in, start, room));
        long claimed = copy.bytes();
        for (Frame frame = Frame.read(in); frame != Frame.END; frame = Frame.read(in)) {
            if (frame == Frame.SLOTS) {
                TableCopy table = copy.tables.get(in.getCount(copy.tables.size() - 1));
                table.apply(List.of(TableChanges.read(in, table.table().width())));
            } else {
                StateReader.require(frame == Frame.DELTA, "its frames are out of order");
                copy = copy.after(Delta.read(in, copy.state.cursor(), copy.tables));
            }
            // Features do not spread evenly over the shards, and more come while the copy is sent.
            if (copy.bytes() > claimed) {
                claimed = copy.bytes();
                room.claim(claimed);
            }
        }
        return new Answer(copy, List.of(), in.getLong());
    }

    private static List<TableCopy> allocate(StateReader in, SmallState start, Room room) throws IOException {
        List<FeatureTable> empty = start.parse(null, new UndefinedLogits("")).tables();
        int[] sizes = new int[empty.size()];
        long needed = 0;
        for (int i = 0; i < sizes.length; i++) {
            sizes[i] = in.getCount(Integer.MAX_VALUE);
            needed += TableCopy.bytesFor(empty.get(i).width(), sizes[i]);
        }
        room.claim(needed);
        return IntStream.range(0, sizes.length)
                .mapToObj(i -> new TableCopy(empty.get(i).width(), sizes[i]))
                .toList();
    }
}
