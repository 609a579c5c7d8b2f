package dev.regretless.follow;

import static java.util.Objects.requireNonNull;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import dev.regretless.measure.field.AskedFields;
import dev.regretless.predict.ServingState;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.StateReader;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.TableExport;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A follower's copy of one model. One thread gives it answers, and any number score with it.
 *
 * <p>A prediction sees exactly one version, and never waits. A delta is first served from a small table of its own, in
 * front of the copy's. Once the last prediction at the old version has ended, its slots are written into the copy's
 * table, where no reader looks for them any more.
 */
public final class ModelCopy implements ServedModel {
    private static final System.Logger LOG = System.getLogger(ModelCopy.class.getName());
    private static final long DRAIN_POLL_NANOS = 100_000;
    private static final Duration CATCH_UP = Duration.ofSeconds(3);

    private final String name;
    private final Copies all;
    private final UndefinedLogits undefined;
    private final AskedFields askedFields;
    private final WeightsFeed feed = new WeightsFeed(new Relay());
    private final AtomicLong cachedBytes = new AtomicLong();
    private final Object changing = new Object();
    private volatile @Nullable Served served;

    /** Null while the tables are not exactly at the served state, so that the next answer has to be a full copy. */
    private volatile Answer.@Nullable Weights weights;

    private volatile long currentAt = System.nanoTime();
    private volatile long copies;
    private volatile long failures;
    private volatile @Nullable String problem;
    private volatile boolean deleted;
    private boolean warnedOfHeap;

    private record Served(ServingState state, AtomicInteger readers) {
        static Served of(ServingState state) {
            var readers = new AtomicInteger();
            return new Served(state.releasedBy(readers::decrementAndGet), readers);
        }
    }

    /**
     * How a copy stands.
     *
     * @param version −1 if there is no copy
     * @param staleness the time since the copy was last known to be current, or since following began if there is none
     * @param problem why the last attempt to update it failed, if it did
     * @param copies how many full copies have been loaded
     */
    public record Status(
            String name,
            long version,
            Duration staleness,
            @Nullable String problem,
            long copies,
            long failures,
            long memoryBytes,
            List<String> unknownFields) {}

    /** Makes the only copy of a process. */
    public ModelCopy(String name) {
        this(name, new Copies());
    }

    public ModelCopy(String name, Copies all) {
        this.all = all;
        this.name = name;
        this.undefined = new UndefinedLogits(name);
        this.askedFields = AskedFields.ofFollower(field -> LOG.log(
                System.Logger.Level.WARNING,
                "Predictions have the field " + UserText.quote(field) + ", which the model " + name
                        + " has never learned. Check its spelling."));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public ServingState acquire() {
        while (true) {
            Served now = served;
            if (now == null) {
                throw deleted
                        ? new Refusal(Reason.NOT_FOUND, "there is no model " + UserText.quote(name))
                        : new Refusal(
                                Reason.UNAVAILABLE,
                                "this follower has no copy of the model yet" + (problem == null ? "" : ": " + problem));
            }
            now.readers.incrementAndGet();
            if (isServed(now)) {
                return now.state;
            }
            now.readers.decrementAndGet();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isServed(Served state) {
        return state == served;
    }

    @Override
    public AskedFields askedFields() {
        return askedFields;
    }

    @Override
    public UndefinedLogits undefinedLogits() {
        return undefined;
    }

    @Override
    public WeightsFeed feed() {
        return feed;
    }

    @Override
    public boolean isOriginOf(Cursor other) {
        Cursor own = cursor();
        return own != null && other.isOf(own.stamp());
    }

    /** What to ask for deltas after, or null if a full copy is needed. */
    public @Nullable Cursor cursor() {
        Answer.Weights held = weights;
        return held == null ? null : held.state().cursor();
    }

    public boolean isLoaded() {
        return served != null;
    }

    /** Whether the service has said that it has no such model. */
    public boolean isDeleted() {
        return deleted;
    }

    public Status status() {
        Served now = served;
        return new Status(
                name,
                now == null ? -1 : now.state.version(),
                Duration.ofNanos(Math.max(0, System.nanoTime() - currentAt)),
                problem,
                copies,
                failures,
                memoryBytes(),
                now == null ? List.of() : askedFields.unknown(now.state.fieldNames()));
    }

    /**
     * Takes the answer to a request with the present {@link #cursor}. None of it is used unless all of it is sound.
     *
     * @param askedAt the {@link System#nanoTime} at which the request was sent
     */
    public void take(InputStream bytes, long askedAt) throws IOException {
        try {
            take(Answer.read(bytes, weights, more -> all.claim(this, memoryBytes() + more)), askedAt);
        } finally {
            all.hold(this, memoryBytes());
        }
    }

    private long memoryBytes() {
        Answer.Weights held = weights;
        return (held == null ? 0 : held.bytes()) + feed.bytes() + cachedBytes.get();
    }

    @Override
    public boolean hasRoomFor(long bytes) {
        return all.fits(this, memoryBytes() + bytes);
    }

    @Override
    public void addCachedBytes(long change) {
        cachedBytes.addAndGet(change);
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // There is one writer.
    private void take(Answer answer, long askedAt) throws IOException {
        long knownAt = askedAt + Math.min(answer.currentAfterNanos(), System.nanoTime() - askedAt);
        synchronized (changing) {
            if (answer.copy() != null) {
                replace(answer.copy(), knownAt);
                copies++;
            }
            for (Delta delta : answer.deltas()) {
                advance(delta);
            }
            // Another replica may vouch for the same state at an earlier time.
            currentAt = answer.copy() != null || knownAt - currentAt > 0 ? knownAt : currentAt;
            feed.ring().confirm(currentAt);
        }
        problem = null;
        deleted = false;
        if (!warnedOfHeap && !all.fits(this, 2 * memoryBytes())) {
            warnedOfHeap = true;
            LOG.log(
                    System.Logger.Level.WARNING,
                    "The heap has no room for a second copy of the model " + name + ", so this process could not"
                            + " follow an undo or a restart of the service. Give it a larger heap.");
        }
    }

    private void replace(Answer.Weights copy, long knownAt) throws IOException {
        ServingState next = parse(copy);
        show(copy, next);
        if (!isOriginOf(copy.state().cursor())) {
            Optional.ofNullable(cursor()).ifPresent(all::noteDeleted);
        }
        served = Served.of(next);
        weights = copy;
        List<TableExport> tables = copy.tables().stream()
                .map(table -> new TableExport(table.table()))
                .toList();
        feed.ring().restart(new DeltaRing.Newest(copy.state(), tables, knownAt));
    }

    private void advance(Delta delta) throws IOException {
        Answer.Weights held = requireNonNull(weights);
        ServingState next = parse(new Answer.Weights(delta.to(), held.tables()));
        List<FeatureTable> views = next.tables();
        for (int i = 0; i < views.size(); i++) {
            held.tables().get(i).showIn(views.get(i), delta.tables().get(i));
        }
        Served old = requireNonNull(served);
        served = Served.of(next);
        try {
            while (old.readers.get() > 0) {
                LockSupport.parkNanos(DRAIN_POLL_NANOS);
            }
            Answer.Weights changed = held.after(delta);
            show(changed, next);
            weights = changed;
        } catch (RuntimeException | Error e) {
            weights = null;
            feed.ring().restart(null);
            throw e;
        }
        long memoryCap = next.predictor().settings().memoryBytes();
        feed.ring().append(delta, currentAt, feed.isFollowed() ? DeltaRing.bytesFor(memoryCap) : 0);
    }

    private ServingState parse(Answer.Weights next) throws IOException {
        Served now = served;
        ServingState state = next.state().parse(now == null ? null : now.state, undefined);
        StateReader.require(
                state.tables().stream()
                        .map(FeatureTable::width)
                        .toList()
                        .equals(next.tables().stream()
                                .map(copy -> copy.table().width())
                                .toList()),
                "its learner does not fit its tables");
        return state;
    }

    private static void show(Answer.Weights from, ServingState in) {
        List<FeatureTable> views = in.tables();
        for (int i = 0; i < views.size(); i++) {
            from.tables().get(i).showIn(views.get(i));
        }
    }

    /** Notes why it could not be brought up to date. It goes on serving what it has. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // There is one writer.
    void fail(String reason) {
        problem = reason;
        failures++;
    }

    /** Stops serving, as the service has. */
    void delete() {
        synchronized (changing) {
            Optional.ofNullable(cursor()).ifPresent(all::noteDeleted);
            all.hold(this, 0);
            deleted = true;
            served = null;
            weights = null;
            feed.ring().restart(null);
        }
    }

    /** Passes this copy's own deltas on to its followers. */
    private final class Relay implements WeightsFeed.Source {
        @Override
        public void cut() {
            // A delta is in the ring by the time that the thread which applies it lets go of this lock.
            synchronized (changing) {
                acquire().close();
            }
        }

        @Override
        public boolean catchUp() throws IOException {
            long now = System.nanoTime();
            return feed.ring().await(newest -> newest.currentAt() - now >= 0, now + CATCH_UP.toNanos());
        }
    }
}
