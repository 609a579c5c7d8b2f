package dev.regretless.engine.restore;

import dev.regretless.log.replica.RestoreSnapshotId;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.Section;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The restores that a model's log has held. It is kept beside the model and outside its checksums, since positions and
 * names belong to one log, and a model can move to another.
 *
 * @param level the format level to which the log has been raised
 * @param restores how many undos, rollbacks and uploads there have been
 * @param floor the position after the last rollback or upload, behind which no undo can reach
 * @param undone what has been left out since then
 * @param restoreSnapshots the stored states that the latest restores named
 */
public record RestoreHistory(
        FormatLevel level, long restores, long floor, List<Undone> undone, List<Named> restoreSnapshots) {
    public static final RestoreHistory NONE = new RestoreHistory(FormatLevel.NEWEST, 0, 0, List.of(), List.of());

    /** The most undos and restore snapshots that are remembered. */
    private static final int MAX = 1000;

    private static final Section SECTION = new Section("restores", 2);

    /** A range, and the position of the event that took it out. */
    record Undone(EventRange range, long position) {}

    /** The name of a restore snapshot, and the position of the event that names it. */
    record Named(String pin, long position) {}

    public RestoreHistory after(Event.Restore restore, long position) {
        List<Named> named = append(restoreSnapshots, new Named(restore.snapshot(), position));
        if (restore.cause() == Event.Cause.RAISE) {
            return new RestoreHistory(FormatLevel.NEWEST, restores, floor, undone, named);
        }
        long reach = undone.size() < MAX ? floor : undone.get(0).position + 1;
        return restore.cause() == Event.Cause.UNDO
                ? new RestoreHistory(
                        level, restores + 1, reach, append(undone, new Undone(restore.undone(), position)), named)
                : new RestoreHistory(level, restores + 1, position + 1, List.of(), named);
    }

    public RestoreHistory at(FormatLevel other) {
        return other == level ? this : new RestoreHistory(other, restores, floor, undone, restoreSnapshots);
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

    /** Whether there has been an undo, a rollback or an upload since a snapshot. */
    boolean hasRestoreSince(SnapshotId snapshot) {
        return snapshot.position() < floor || undone.stream().anyMatch(it -> it.position >= snapshot.position());
    }

    /** Whether an undo has left a record out whole. */
    boolean passesOver(long position) {
        return undone.stream().anyMatch(it -> it.range.failed().contains(position));
    }

    /** The ranges that were undone at or after this position, followed by {@code last}. */
    List<EventRange> rangesFrom(long position, EventRange last) {
        return Stream.concat(
                        undone.stream().filter(it -> it.position >= position).map(Undone::range), Stream.of(last))
                .toList();
    }

    public void write(StateSink out) {
        SECTION.begin(out);
        level.write(out);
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

    static RestoreHistory read(StateReader in) throws IOException {
        return SECTION.enter(in) ? readContent(in) : NONE;
    }

    static RestoreHistory readContent(StateReader in) throws IOException {
        return new RestoreHistory(
                FormatLevel.read(in),
                in.getLong(),
                in.getLong(),
                in.getList(MAX, each -> new Undone(EventRange.read(in), in.getLong())),
                in.getList(MAX, each -> new Named(in.getString(), in.getLong())));
    }

    private static <T> List<T> append(List<T> list, T last) {
        return Stream.concat(list.stream().skip(list.size() < MAX ? 0 : 1), Stream.of(last))
                .toList();
    }
}
