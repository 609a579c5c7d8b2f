package dev.regretless.log.replica;

import dev.regretless.log.SnapshotStore;
import dev.regretless.state.BadStateException;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.state.StateWriter;
import dev.regretless.threads.CooperativeYield;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** One stream's snapshots. Each file begins with its stream and position, so that a misnamed file is detected. */
public final class StreamSnapshots {
    /** An empty file with this and a snapshot's name marks that snapshot. */
    private static final String MARK = "keep-";

    /** An empty file with this and an identity says which log the snapshots belong to. */
    private static final String LOG = "log-";

    /** An empty file with this and a time keeps every pod from pruning. */
    private static final String HOLD = "hold-";

    /** A hold that ends so binds only the release before, which takes it for any other hold. */
    private static final String FOR_OLDER_PODS = "-for-older-pods";

    private final SnapshotStore store;
    private final String stream;
    private final Set<String> damaged = ConcurrentHashMap.newKeySet();

    public StreamSnapshots(SnapshotStore store, String stream) {
        this.store = store;
        this.stream = stream;
    }

    /** A snapshot in a local file that has not been stored yet. Closing it deletes the file if it still exists. */
    final class Draft implements Closeable {
        private final Path file = store.stage();

        Draft() throws IOException {}

        void write(long position, Consumer<StateSink> state) throws IOException {
            try (OutputStream out = CooperativeYield.yieldingStream(Files.newOutputStream(file))) {
                StreamSnapshots.write(out, stream, position, state);
            }
        }

        void commit(String name) throws IOException {
            store.commit(stream, name, file);
        }

        @Override
        public void close() throws IOException {
            Files.deleteIfExists(file);
        }
    }

    public static void write(OutputStream out, String stream, long position, Consumer<StateSink> state)
            throws IOException {
        StateWriter.write(out, FormatLevel.NEWEST, sink -> {
            sink.putString(stream);
            sink.putLong(position);
            state.accept(sink);
        });
    }

    /** Reads a snapshot without checking its stream or position. {@code parserFor} is told the stream. */
    public static <T> T readAny(InputStream bytes, Function<String, StateReader.Parser<T>> parserFor)
            throws IOException {
        return StateReader.read(bytes, in -> {
            String stream = in.getString();
            in.getLong();
            return parserFor.apply(stream).parse(in);
        });
    }

    public String stream() {
        return stream;
    }

    Draft draft() throws IOException {
        return new Draft();
    }

    public void save(String name, long position, Consumer<StateSink> state) throws IOException {
        try (Draft draft = draft()) {
            draft.write(position, state);
            draft.commit(name);
        }
    }

    /** Reads a snapshot. If it is missing or damaged, the {@link BadStateException} names the file. */
    public <T> T load(String name, long position, StateReader.Parser<T> parser) throws IOException {
        try (InputStream bytes = open(name)) {
            return StateReader.read(bytes, in -> {
                StateReader.require(in.getString().equals(stream) && in.getLong() == position, "it belongs elsewhere");
                return parser.parse(in);
            });
        } catch (NoSuchFileException e) {
            throw new BadStateException("the snapshot " + describe(name) + " is missing");
        } catch (BadStateException e) {
            damaged.add(name);
            throw new BadStateException("the snapshot " + describe(name) + " cannot be used: " + e.getMessage());
        }
    }

    public InputStream open(String name) throws IOException {
        return store.open(stream, name);
    }

    /** Returns the snapshots, oldest first, without those that are known to be damaged. */
    public List<SnapshotId> list() throws IOException {
        return listAll().stream().filter(id -> !damaged.contains(id.name())).toList();
    }

    public List<SnapshotId> listAll() throws IOException {
        return sorted(store.list(stream).stream());
    }

    /** Marks a snapshot as one that an operator wanted. */
    public void mark(SnapshotId id) throws IOException {
        if (!marked().contains(id)) {
            touch(MARK + id.name());
        }
    }

    /** Returns the marked snapshots, oldest first. Some may have been deleted since. */
    public List<SnapshotId> marked() throws IOException {
        return sorted(named(MARK).stream());
    }

    void unmark(SnapshotId id) throws IOException {
        delete(MARK + id.name());
    }

    /** Records which log the stream has, and refuses one that has taken its place. */
    void claim(String identity) throws IOException {
        if (identity.isEmpty()) {
            return;
        }
        List<String> known = named(LOG);
        if (known.isEmpty()) {
            touch(LOG + identity);
        } else if (!known.contains(identity)) {
            throw new BadStateException(
                    "the topic of " + stream + " has been deleted and made again, so its records are lost."
                            + " If it is a copy with the same offsets, delete " + describe(LOG + known.get(0)));
        }
    }

    /** Forgets which log the stream had, so that it can start again. */
    public void forgetLog() throws IOException {
        for (String identity : named(LOG)) {
            delete(LOG + identity);
        }
    }

    /** Stores a hold, which lasts until the result is closed. */
    Closeable hold(long now) throws IOException {
        String name = HOLD + now + "-" + UUID.randomUUID();
        touch(name);
        return () -> delete(name);
    }

    /** Keeps the pods of the release before from pruning, for as long as a hold lives. */
    void holdOlderPods(long now) throws IOException {
        touch(HOLD + now + FOR_OLDER_PODS);
    }

    /** Whether this release is held. Any hold that is older than {@code life} has expired, and is deleted. */
    boolean isHeld(long now, Duration life) throws IOException {
        boolean held = false;
        for (String hold : named(HOLD)) {
            if (hold.matches("\\d{1,18}-.*")
                    && Math.abs(now - Long.parseLong(hold.split("-", 2)[0])) < life.toMillis()) {
                held |= !hold.endsWith(FOR_OLDER_PODS);
            } else {
                delete(HOLD + hold);
            }
        }
        return held;
    }

    private void touch(String name) throws IOException {
        try (Draft empty = draft()) {
            empty.commit(name);
        }
    }

    /** Returns the rest of each name that begins so. */
    private List<String> named(String prefix) throws IOException {
        return store.list(stream).stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .toList();
    }

    private static List<SnapshotId> sorted(Stream<String> names) {
        return names.flatMap(name -> SnapshotId.parse(name).stream())
                .sorted(Comparator.comparingLong(SnapshotId::position).thenComparingLong(SnapshotId::createdAt))
                .toList();
    }

    public List<RestoreSnapshotId> restoreSnapshots() throws IOException {
        return store.list(stream).stream()
                .flatMap(name -> RestoreSnapshotId.parse(name).stream())
                .toList();
    }

    void delete(String name) throws IOException {
        store.delete(stream, name);
    }

    public String describe(String name) {
        return store.describe(stream, name);
    }
}
