package dev.regretless.engine;

import static java.util.Objects.requireNonNull;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import dev.regretless.log.Log;
import dev.regretless.log.Logs;
import dev.regretless.log.SnapshotStore;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.log.replica.StateMachine;
import dev.regretless.log.replica.StreamSnapshots;
import dev.regretless.migrate.OldCatalog;
import dev.regretless.model.CatalogContents;
import dev.regretless.model.CatalogEntry;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.state.StateWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Which models exist. It is a state machine like any other, so pods that race to create a name agree on the result. It
 * also holds the format level of the deployment, which is the highest at which any of its events was written.
 */
final class Catalog implements StateMachine<Optional<CatalogEntry>> {
    static final String STREAM = "catalog";

    private static final int CREATE = 0;
    private static final int DELETE = 1;
    /** An event with no content. The level at which it is written becomes the level of the deployment. */
    private static final int RAISE_FORMAT = 2;

    private final Runnable changed;
    private volatile FormatLevel level = FormatLevel.V1;
    private volatile SortedMap<String, CatalogEntry> entries = new TreeMap<>();
    private volatile List<String> deleted = List.of();

    /** {@code changed} is run on the writer's thread, before the request that made the change is answered. */
    Catalog(Runnable changed) {
        this.changed = changed;
    }

    /** The limit travels with the event, so that pods with different settings still agree. */
    List<ByteBuffer> create(CatalogEntry entry, int maxModels) {
        return event(CREATE, entry, maxModels);
    }

    List<ByteBuffer> delete(CatalogEntry entry) {
        return event(DELETE, entry, 0);
    }

    static List<ByteBuffer> raiseFormat() {
        return List.of(ByteBuffer.wrap(StateWriter.toBytes(FormatLevel.NEWEST, out -> out.putLong(RAISE_FORMAT))));
    }

    private List<ByteBuffer> event(int kind, CatalogEntry entry, int maxModels) {
        return List.of(ByteBuffer.wrap(StateWriter.toBytes(level, out -> {
            out.putLong(kind);
            out.putLong(maxModels);
            entry.write(out);
        })));
    }

    /**
     * Makes the catalog of a new deployment, at the newest level. Only storage that holds nothing else gets one:
     * anywhere else, a missing catalog has been lost. The level is stored first, as an empty snapshot, so that no pod
     * can find the log without it.
     */
    static void createIfNew(Logs logs, SnapshotStore store, Clock clock) throws IOException {
        var snapshots = new StreamSnapshots(store, STREAM);
        Set<String> existing = logs.list();
        boolean unused = existing.stream().allMatch(STREAM::equals)
                && store.streams().stream().allMatch(STREAM::equals)
                && snapshots.listAll().stream().allMatch(snapshot -> snapshot.position() == 0);
        if (unused && existing.isEmpty()) {
            snapshots.forgetLog();
            snapshots.save(
                    new SnapshotId(0, 0, clock.millis(), 0).name(),
                    0,
                    new CatalogContents(FormatLevel.NEWEST, List.of(), List.of())::write);
        }
        if (unused) {
            // This also completes a log whose creation was cut short.
            logs.create(STREAM);
        }
    }

    static void requireRoom(int models, long maxModels) {
        if (models >= maxModels) {
            throw new Refusal(Reason.LIMIT, "there are already as many models as the limit, " + maxModels);
        }
    }

    static Refusal noSuchModel(String name) {
        return new Refusal(Reason.NOT_FOUND, "there is no model " + UserText.quote(name));
    }

    static Refusal noSuchParent(String name) {
        return new Refusal(Reason.CONFLICT, "its parent, " + UserText.quote(name) + ", does not exist");
    }

    Collection<CatalogEntry> entries() {
        return entries.values();
    }

    /** The streams of the latest deleted models, whose storage may still have to be freed. */
    List<String> deleted() {
        return deleted;
    }

    /**
     * Returns the entry that has the name now, or that had it until this deletion. It is empty for an event that raises
     * the level.
     */
    @Override
    public Optional<CatalogEntry> apply(long position, ByteBuffer event, Log log) throws IOException {
        Decoded decoded = StateReader.read(event, in -> new Decoded(in.level(), decode(in)));
        level = level.includes(decoded.level) ? level : decoded.level;
        try {
            return decoded.effect.get();
        } finally {
            changed.run();
        }
    }

    private record Decoded(FormatLevel level, Supplier<Optional<CatalogEntry>> effect) {}

    private Supplier<Optional<CatalogEntry>> decode(StateReader in) throws IOException {
        long kind = in.getLong();
        if (kind == RAISE_FORMAT) {
            return Optional::empty;
        }
        StateReader.require(
                kind == CREATE || kind == DELETE, "an event is of kind " + kind + ", which this release does not know");
        long maxModels = in.getLong();
        CatalogEntry entry =
                in.level() == FormatLevel.NEWEST ? CatalogEntry.read(in, Map.of()) : OldCatalog.readEntry(in);
        return () -> Optional.of(kind == CREATE ? add(entry, maxModels) : remove(entry));
    }

    private CatalogEntry add(CatalogEntry entry, long maxModels) {
        CatalogEntry known = entries.get(entry.name());
        if (known != null || entries.size() >= maxModels) {
            markDeleted(entry);
            requireRoom(known == null ? entries.size() : 0, maxModels);
            return requireNonNull(known);
        }
        if (entry.settings().get("parent") instanceof String parent && !entries.containsKey(parent)) {
            markDeleted(entry);
            throw noSuchParent(parent);
        }
        var more = new TreeMap<>(entries);
        more.put(entry.name(), entry);
        entries = more;
        return entry;
    }

    private CatalogEntry remove(CatalogEntry entry) {
        CatalogEntry known = entries.get(entry.name());
        if (known == null || known.incarnation() != entry.incarnation()) {
            throw noSuchModel(entry.name());
        }
        List<String> children = entries.values().stream()
                .filter(other -> other.isChildOf(entry.name()))
                .map(CatalogEntry::name)
                .toList();
        if (!children.isEmpty()) {
            throw new Refusal(
                    Reason.CONFLICT, "it is the parent of " + String.join(", ", children) + ", so delete those first");
        }
        var fewer = new TreeMap<>(entries);
        fewer.remove(entry.name());
        entries = fewer;
        markDeleted(entry);
        return entry;
    }

    private void markDeleted(CatalogEntry entry) {
        if (entries.values().stream().noneMatch(live -> live.stream().equals(entry.stream()))) {
            deleted = Stream.concat(Stream.of(entry.stream()), deleted.stream())
                    .limit(CatalogContents.REMEMBERED_DELETIONS)
                    .toList();
        }
    }

    @Override
    public boolean begin() {
        level = FormatLevel.V1;
        entries = new TreeMap<>();
        deleted = List.of();
        return true;
    }

    @Override
    public Runnable parse(StateReader in) throws IOException {
        CatalogContents stored = in.level() == FormatLevel.NEWEST ? CatalogContents.read(in) : OldCatalog.read(in);
        var byName = new TreeMap<String, CatalogEntry>();
        stored.entries().forEach(entry -> byName.put(entry.name(), entry));
        return () -> {
            level = stored.level();
            entries = byName;
            deleted = stored.deleted();
        };
    }

    @Override
    public FormatLevel level() {
        return level;
    }

    @Override
    public void write(StateSink out) {
        new CatalogContents(level, List.copyOf(entries.values()), deleted).write(out);
    }

    @Override
    public void caughtUp() {}

    @Override
    public long version() {
        return 0;
    }

    @Override
    public long latestTime() {
        return 0;
    }
}
