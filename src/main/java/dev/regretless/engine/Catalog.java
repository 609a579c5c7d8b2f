package dev.regretless.engine;

import static java.util.Objects.requireNonNull;

import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.error.UserText;
import dev.regretless.replica.StateMachine;
import dev.regretless.settings.Documents;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.state.StateWriter;
import dev.regretless.store.Log;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Which models exist. It is a state machine like any other, so pods that race to create a name agree on the result. */
final class Catalog implements StateMachine<Catalog.Entry> {
    static final String STREAM = "catalog";

    private static final int CREATE = 0;
    private static final int DELETE = 1;
    private static final int REMEMBERED_DELETIONS = 1000;

    private final Runnable changed;
    private volatile SortedMap<String, Entry> entries = new TreeMap<>();
    private volatile List<String> deleted = List.of();

    /**
     * One incarnation of a model.
     *
     * @param settings those it was created with
     * @param seeded whether it began from an uploaded snapshot
     */
    record Entry(String name, long incarnation, Map<String, Object> settings, boolean seeded) {
        String stream() {
            return name + "." + HexFormat.of().toHexDigits(incarnation);
        }

        void write(StateSink out) {
            out.putString(name);
            out.putLong(incarnation);
            Documents.write(out, settings);
            out.putBoolean(seeded);
        }

        static Entry read(StateReader in) throws IOException {
            return new Entry(in.getString(), in.getLong(), Documents.read(in), in.getBoolean());
        }
    }

    /** {@code changed} is run on the writer's thread, before the request that made the change is answered. */
    Catalog(Runnable changed) {
        this.changed = changed;
    }

    /** The limit travels with the event, so that pods with different settings still agree. */
    static List<ByteBuffer> create(Entry entry, int maxModels) {
        return event(CREATE, entry, maxModels);
    }

    static List<ByteBuffer> delete(Entry entry) {
        return event(DELETE, entry, 0);
    }

    private static List<ByteBuffer> event(int kind, Entry entry, int maxModels) {
        return List.of(ByteBuffer.wrap(StateWriter.toBytes(out -> {
            out.putLong(kind);
            out.putLong(maxModels);
            entry.write(out);
        })));
    }

    static void requireRoom(int models, long maxModels) {
        if (models >= maxModels) {
            throw new Refusal(Reason.LIMIT, "there are already as many models as the limit, " + maxModels);
        }
    }

    static Refusal noSuchModel(String name) {
        return new Refusal(Reason.NOT_FOUND, "there is no model " + UserText.quote(name));
    }

    Collection<Entry> entries() {
        return entries.values();
    }

    /** The streams of the latest deleted models, whose storage may still have to be freed. */
    List<String> deleted() {
        return deleted;
    }

    /** Returns the entry that has the name now, or that had it until this deletion. */
    @Override
    public Entry apply(long position, ByteBuffer event, Log log) throws IOException {
        Supplier<Entry> action = StateReader.read(event, in -> {
            long kind = in.getLong();
            StateReader.require(
                    kind == CREATE || kind == DELETE,
                    "an event is of kind " + kind + ", which this release does not know");
            long maxModels = in.getLong();
            Entry entry = Entry.read(in);
            return () -> kind == CREATE ? add(entry, maxModels) : remove(entry);
        });
        try {
            return action.get();
        } finally {
            changed.run();
        }
    }

    private Entry add(Entry entry, long maxModels) {
        Entry known = entries.get(entry.name);
        if (known != null || entries.size() >= maxModels) {
            bury(entry);
            requireRoom(known == null ? entries.size() : 0, maxModels);
            return requireNonNull(known);
        }
        var more = new TreeMap<>(entries);
        more.put(entry.name, entry);
        entries = more;
        return entry;
    }

    private Entry remove(Entry entry) {
        Entry known = entries.get(entry.name);
        if (known == null || known.incarnation != entry.incarnation) {
            throw noSuchModel(entry.name);
        }
        var fewer = new TreeMap<>(entries);
        fewer.remove(entry.name);
        entries = fewer;
        bury(entry);
        return entry;
    }

    private void bury(Entry entry) {
        if (entries.values().stream().noneMatch(live -> live.stream().equals(entry.stream()))) {
            deleted = Stream.concat(Stream.of(entry.stream()), deleted.stream())
                    .limit(REMEMBERED_DELETIONS)
                    .toList();
        }
    }

    @Override
    public boolean begin() {
        entries = new TreeMap<>();
        deleted = List.of();
        return true;
    }

    @Override
    public Runnable parse(StateReader in) throws IOException {
        var stored = new TreeMap<String, Entry>();
        for (int left = in.getCount(Integer.MAX_VALUE); left > 0; left--) {
            Entry entry = Entry.read(in);
            stored.put(entry.name, entry);
        }
        var streams = new ArrayList<String>();
        for (int left = in.getCount(REMEMBERED_DELETIONS); left > 0; left--) {
            streams.add(in.getString());
        }
        return () -> {
            entries = stored;
            deleted = streams;
        };
    }

    @Override
    public void write(StateSink out) {
        out.putLong(entries.size());
        entries.values().forEach(entry -> entry.write(out));
        out.putLong(deleted.size());
        deleted.forEach(out::putString);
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
