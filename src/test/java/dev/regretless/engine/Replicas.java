package dev.regretless.engine;

import dev.regretless.log.Log;
import dev.regretless.log.Logs;
import dev.regretless.log.SnapshotStore;
import dev.regretless.log.file.DirectoryStore;
import dev.regretless.log.file.FileLogs;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Engines that share their logs and snapshots, as the pods of a cluster do, on a clock that only the test moves. */
final class Replicas implements Closeable {
    final Engines.TestClock clock = new Engines.TestClock();

    /** While this is set, no log can be opened for reading anew. */
    volatile boolean unreadable;

    /** The replicas that hear nothing from any log. */
    final Set<Integer> cutOff = ConcurrentHashMap.newKeySet();

    /** The writers of these models are given no records. */
    final Set<String> stalled = ConcurrentHashMap.newKeySet();

    /** Whether a file of this name cannot be stored. */
    volatile Predicate<String> failsToStore = name -> false;

    private volatile Consumer<String> stored = name -> {};
    private final EngineSettings settings;
    private final FileLogs files;
    private final DirectoryStore snapshots;
    private final Map<String, Log> open = new ConcurrentHashMap<>();
    private final List<Engine> engines = new ArrayList<>();

    Replicas(Path root, int count) {
        this(root, count, clock -> Engines.settings(clock, Engines.KEEP_ALL, Duration.ofSeconds(30)));
    }

    Replicas(Path root, int count, Function<Clock, EngineSettings> settings) {
        this.settings = settings.apply(clock);
        files = new FileLogs(root.resolve("logs"), 1 << 20);
        snapshots = new DirectoryStore(root.resolve("snapshots"));
        IntStream.range(0, count).forEach(replica -> engines.add(start(replica)));
    }

    private Engine start(int replica) {
        Logs shared = forward(Logs.class, files, "open", arguments -> share((String) arguments[0], replica));
        Engine engine = Engine.start(
                shared, forward(SnapshotStore.class, snapshots, "commit", this::commit), settings, models -> {});
        engine.ready().join();
        return engine;
    }

    private Object commit(Object[] arguments) throws IOException {
        if (failsToStore.test((String) arguments[1])) {
            throw new IOException("the disk is full");
        }
        snapshots.commit((String) arguments[0], (String) arguments[1], (Path) arguments[2]);
        stored.accept((String) arguments[1]);
        return null;
    }

    /** Runs an action whenever a file with such a name has been stored, before the replica that stored it goes on. */
    void afterStoring(Predicate<String> name, Runnable action) {
        stored = file -> {
            if (name.test(file)) {
                action.run();
            }
        };
    }

    private synchronized Log share(String stream, int replica) throws IOException {
        if (!open.containsKey(stream)) {
            open.put(stream, files.open(stream));
        }
        Log log = open.get(stream);
        Log unclosed = forward(Log.class, log, "close", arguments -> null);
        Log heard = forward(
                Log.class,
                unclosed,
                "askEnd",
                arguments -> cutOff.contains(replica)
                        ? CompletableFuture.failedFuture(new IOException("no answer"))
                        : log.askEnd());
        return forward(Log.class, heard, "read", arguments -> {
            if (unreadable) {
                throw new IOException("the log is down");
            }
            Log.Reader reader = log.read((long) arguments[0]);
            return forward(Log.Reader.class, reader, "next", wait -> {
                if (cutOff.contains(replica) || stalled.contains(stream.split("\\.")[0])) {
                    LockSupport.parkNanos(10_000_000);
                    return List.of();
                }
                return reader.next((Duration) wait[0]);
            });
        });
    }

    interface Replacement {
        Object call(Object[] arguments) throws IOException;
    }

    static <T> T forward(Class<T> type, T target, String except, Replacement replacement) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals(except)
                                ? replacement.call(arguments)
                                : method.invoke(target, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    Engine get(int replica) {
        return engines.get(replica);
    }

    void restart(int replica) throws IOException {
        restart(replica, () -> {});
    }

    void restart(int replica, Runnable meanwhile) throws IOException {
        engines.get(replica).close();
        meanwhile.run();
        engines.set(replica, start(replica));
    }

    @Override
    public void close() throws IOException {
        for (Engine engine : engines) {
            engine.close();
        }
        for (Log log : open.values()) {
            log.close();
        }
    }
}
