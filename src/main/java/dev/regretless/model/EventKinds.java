package dev.regretless.model;

import static dev.regretless.state.FormatLevel.V2;
import static dev.regretless.state.FormatLevel.V3;
import static java.util.Objects.requireNonNull;

import dev.regretless.state.BadStateException;
import dev.regretless.state.Documents;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The one table of event kinds: each one's code, level, writer, reader and effect. The code 8 was used by an earlier
 * release.
 *
 * <p>Promotions and restores wait for the newest level. Pods of the release before could not load a state that this one
 * pins, and nor could they roll back to the snapshot that comes before a promotion.
 */
final class EventKinds {

    static final List<EventKind<?>> ALL = List.of(
            new EventKind<>(0, V2, Event.Rows.class, StoredRows::encode, StoredRows::decode, Model::applyRows),
            new EventKind<>(
                    1,
                    V2,
                    Event.Tick.class,
                    tick -> new ByteBuffer[0],
                    body -> new Event.Tick(),
                    (model, tick, time, delivery) -> model.applyAction(() -> false)),
            EventKind.action(
                    2,
                    V2,
                    Event.Reconfigure.class,
                    (change, out) -> Documents.write(out, change.patch()),
                    in -> new Event.Reconfigure(Documents.read(in)),
                    (model, change) -> model.learners().reconfigure(change.patch())),
            EventKind.action(
                    3,
                    V2,
                    Event.Freeze.class,
                    (freeze, out) -> out.putBoolean(freeze.frozen()),
                    in -> new Event.Freeze(in.getBoolean()),
                    (model, freeze) -> model.freeze(freeze.frozen())),
            EventKind.action(
                    4,
                    V2,
                    Event.AddChallenger.class,
                    EventKinds::writeChallenger,
                    in -> new Event.AddChallenger(in.getString(), Documents.read(in)),
                    (model, add) -> model.learners().addChallenger(add.name(), add.settings())),
            EventKind.action(
                    5,
                    V2,
                    Event.RemoveChallenger.class,
                    (remove, out) -> out.putString(remove.name()),
                    in -> new Event.RemoveChallenger(in.getString()),
                    (model, remove) -> model.learners().removeChallenger(remove.name())),
            EventKind.action(
                    6,
                    V3,
                    Event.Promote.class,
                    (promote, out) -> out.putString(promote.name()),
                    in -> new Event.Promote(in.getString()),
                    (model, promote) -> model.learners().promote(promote.name())),
            EventKind.action(
                    7, V3, Event.Restore.class, EventKinds::writeRestore, EventKinds::readRestore, (model, restore) -> {
                        throw new IllegalArgumentException("a restore replaces the model, so its owner applies it");
                    }),
            EventKind.action(
                    9,
                    V2,
                    Event.AcceptFeeds.class,
                    (accept, out) -> {},
                    in -> new Event.AcceptFeeds(),
                    (model, accept) -> model.feeds().accept()),
            EventKind.action(
                    10,
                    V3,
                    Event.HandedOver.class,
                    (handed, out) -> out.putLong(handed.through()),
                    in -> new Event.HandedOver(in.getLong()),
                    (model, handed) -> {
                        model.clickedRows().passedThrough(handed.through());
                        return false;
                    }));

    /** The settings that an older release does not know, each as its dotted key. */
    static final Map<FormatLevel, List<String>> SETTINGS_SINCE = Map.of(
            V3,
            List.of(
                    "learner.recency",
                    "features.maxAge",
                    "downsample",
                    "horizon",
                    "parent",
                    "share",
                    "sources.value",
                    "sources.timeFormat",
                    "features.listSeparators",
                    "sources.arm",
                    "sources.unit",
                    "sources.bid",
                    "sources.propensity"));

    /** An older release cannot read a row that has a value. */
    static final FormatLevel VALUES_SINCE = V3;

    private static final Map<Class<?>, EventKind<?>> BY_TYPE =
            ALL.stream().collect(Collectors.toUnmodifiableMap(EventKind::type, kind -> kind));
    private static final Map<Integer, EventKind<?>> BY_CODE =
            ALL.stream().collect(Collectors.toUnmodifiableMap(EventKind::code, kind -> kind));

    private EventKinds() {}

    static EventKind<?> of(Class<? extends Event> type) {
        return requireNonNull(BY_TYPE.get(type), "this kind of event is missing from the table");
    }

    static EventKind<?> stored(int code) throws BadStateException {
        EventKind<?> kind = BY_CODE.get(code);
        if (kind == null) {
            throw new BadStateException("an event is of kind " + code + ", which this release does not know");
        }
        return kind;
    }

    private static void writeChallenger(Event.AddChallenger add, StateSink out) {
        out.putString(add.name());
        Documents.write(out, add.settings());
    }

    private static void writeRestore(Event.Restore restore, StateSink out) {
        out.putString(restore.cause().name());
        out.putString(restore.snapshot());
        out.putString(restore.checksum());
        out.putLong(restore.restores());
        restore.undone().write(out);
        Documents.write(out, restore.settings());
    }

    private static Event.Restore readRestore(StateReader in) throws IOException {
        return new Event.Restore(
                Event.Cause.valueOf(in.getString()),
                in.getString(),
                in.getString(),
                in.getLong(),
                EventRange.read(in),
                false,
                Documents.read(in));
    }
}
