package dev.regretless.engine;

import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.model.ModelSettings;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Receipt;
import dev.regretless.model.Refusal;
import dev.regretless.model.TimedEvent;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.store.Log;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A model as its journal sees it. It applies restores, which need storage, and passes all else to the model. */
final class ModelMachine implements Machine<Receipt> {
    private static final long MIN_TICK_MILLIS = 100;
    private static final long MAX_TICK_MILLIS = 1000;
    private static final long TICKS_A_WINDOW = 10;

    private final Catalog.Entry entry;
    private final Shelf shelf;
    private final Clock clock;
    private final Odometer odometer = new Odometer();
    private final Runnable betweenRows = new Courtesy()::offer;
    private volatile @Nullable Model model;
    private volatile History history = History.NONE;
    private long tickedAt;

    ModelMachine(Catalog.Entry entry, Shelf shelf, Clock clock) {
        this.entry = entry;
        this.shelf = shelf;
        this.clock = clock;
    }

    Model model() {
        Model current = model;
        if (current == null) {
            throw new Refusal(Refusal.Kind.UNAVAILABLE, "it is loading; try again shortly");
        }
        return current;
    }

    @Nullable
    Model modelIfAny() {
        return model;
    }

    History history() {
        return history;
    }

    Odometer odometer() {
        return odometer;
    }

    /** The model before its first record, unless it began from a snapshot. */
    Optional<Model> empty() {
        return entry.seeded() ? Optional.empty() : Optional.of(new Model(ModelSettings.parse(entry.settings())));
    }

    @Override
    public boolean begin() {
        Optional<Model> empty = empty();
        empty.ifPresent(start -> recoverFrom(History.NONE, start));
        return empty.isPresent();
    }

    @Override
    public Runnable parse(StateReader in) throws IOException {
        History storedHistory = History.read(in);
        Model stored = Model.read(in, settings -> {});
        return () -> recoverFrom(storedHistory, stored);
    }

    @Override
    public void discard() {
        odometer.follow(null);
        model = null;
    }

    private void recoverFrom(History storedHistory, Model stored) {
        history = storedHistory;
        model = stored;
    }

    @Override
    public void write(StateSink out) {
        SnapshotFile.state(history, model()).accept(out);
    }

    @Override
    public Receipt apply(long position, ByteBuffer event, Log log) throws IOException {
        TimedEvent timed = TimedEvent.decode(event);
        return timed.event() instanceof Event.Restore restore
                ? restore(restore, position, log)
                : model().apply(timed, List.of(), betweenRows);
    }

    private Receipt restore(Event.Restore restore, long position, Log log) throws IOException {
        if (restore.restores() != history.restores()) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT, "another rollback, undo or upload came first; look, and try again");
        }
        Pin pin = Pin.parse(restore.snapshot()).orElseThrow();
        Model stored = shelf.load(pin.name(), pin.position(), in -> SnapshotFile.parse(in, settings -> {}));
        StateReader.require(
                stored.stateChecksum().equals(restore.checksum()),
                shelf.describe(pin.name()) + " is not the state that the log names");
        if (restore.cause() == Event.Cause.UNDO) {
            new Rebuild(stored, pin.position(), history, restore.undone()).advance(log, position);
        }
        stored.succeed(model(), restore.cause());
        odometer.replace(stored);
        model = stored;
        history = history.after(restore, position);
        return new Receipt(1, 0, stored.status().version());
    }

    @Override
    public void caughtUp() {
        odometer.follow(model());
    }

    /** A tick, if something waits on time and no event has brought any. */
    @Override
    public List<ByteBuffer> wanted() {
        ModelStatus status = model().status();
        long period = Math.max(
                MIN_TICK_MILLIS, Math.min(MAX_TICK_MILLIS, status.settings().clickWindowMillis() / TICKS_A_WINDOW));
        long now = clock.millis();
        if (!status.join().isWaiting() || Math.abs(now - status.time()) < period || Math.abs(now - tickedAt) < period) {
            return List.of();
        }
        tickedAt = now;
        return new TimedEvent(now, new Event.Tick()).encode();
    }

    @Override
    public long version() {
        return model().status().version();
    }

    @Override
    public long latestTime() {
        return model().latestTime();
    }
}
