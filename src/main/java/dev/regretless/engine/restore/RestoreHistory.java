package dev.regretless.engine.restore;

import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.replica.RestoreSnapshotId;
import dev.regretless.replica.SnapshotId;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.Section;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The restores that a model's log has held. It is kept beside the model and outside its checksums, since positions and
 * names belong to one log, and a model can move to another.
 *
 * @param restores how many there have been
 * @param floor the position after the last rollback or upload, behind which no undo can reach
 * @param undone what has been left out since then
 * @param restoreSnapshots the stored states that the latest restores named
 */
public record RestoreHistory(long restores, long floor, List<Undone> undone, List<Named> restoreSnapshots) {
    public static final RestoreHistory NONE = new RestoreHistory(0, 0, List.of(), List.of());

    /** The most undos and restore snapshots that are remembered. */
    private static final int MAX = 1000;

    private static final Section SECTION = Section.of("restores", FormatLevel.V1);

    /** A range, and the position of the event that took it out. */
    record Undone(EventRange range, long position) {}

    /** The name of a restore snapshot, and the position of the event that names it. */
    record Named(String pin, long position) {}

    public RestoreHistory after(Event.Restore restore, long position) {
        List<Named> named = append(restoreSnapshots, new Named(restore.snapshot(), position));
        long reach = undone.size() < MAX ? floor : undone.get(0).position + 1;
        return restore.cause() == Event.Cause.UNDO
                ? new RestoreHistory(restores + 1, reach, append(undone, new Undone(restore.undone(), position)), named)
                : new RestoreHistory(restores + 1, position + 1, List.of(), named);
    }

    /** The position of the event that names the pin, or −1. */
    public long namedAt(RestoreSnapshotId pin) {
        return restoreSnapshots.stream()
                .filter(named -> named.pin.equals(pin.name()))
                .mapToLong(Named::position)
                .max()
                .orElse(-1);
    }

    /** Whether a rebuild may start from the snapshot: it has learned nothing that was undone afterwards. */
    boolean isClean(SnapshotId base) {
        return base.position() >= floor
                && undone.stream()
                        .allMatch(it -> base.position() > it.position
                                || it.range.startsAfter(base.version(), base.createdAt()));
    }

    /** The ranges that were undone at or after this position, followed by {@code last}. */
    List<EventRange> rangesFrom(long position, EventRange last) {
        return Stream.concat(
                        undone.stream().filter(it -> it.position >= position).map(Undone::range), Stream.of(last))
                .toList();
    }

    public void write(StateSink out) {
        SECTION.begin(out);
        out.putLong(restores);
        out.putLong(floor);
        out.putLong(undone.size());
        for (Undone it : undone) {
            it.range.write(out);
            out.putLong(it.position);
        }
        out.putLong(restoreSnapshots.size());
        for (Named it : restoreSnapshots) {
            out.putString(it.pin);
            out.putLong(it.position);
        }
    }

    public static RestoreHistory read(StateReader in) throws IOException {
        if (!SECTION.enter(in)) {
            return NONE;
        }
        long restores = in.getLong();
        long floor = in.getLong();
        var undone = new ArrayList<Undone>();
        for (int left = in.getCount(MAX); left > 0; left--) {
            undone.add(new Undone(EventRange.read(in), in.getLong()));
        }
        var restoreSnapshots = new ArrayList<Named>();
        for (int left = in.getCount(MAX); left > 0; left--) {
            restoreSnapshots.add(new Named(in.getString(), in.getLong()));
        }
        return new RestoreHistory(restores, floor, undone, restoreSnapshots);
    }

    private static <T> List<T> append(List<T> list, T last) {
        return Stream.concat(list.stream().skip(list.size() < MAX ? 0 : 1), Stream.of(last))
                .toList();
    }
}
