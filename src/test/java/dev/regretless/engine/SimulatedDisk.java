package dev.regretless.engine;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * A disk in memory that promises only what POSIX does.
 *
 * <ul>
 *   <li>At a power cut, each 512-byte sector written since a file's last fsync, each truncation, and each name made or
 *       removed since a directory's last fsync, survives or not by itself. So writes are dropped, torn and reordered.
 *   <li>After a kill all of that is still visible, and still not durable.
 *   <li>A failed fsync drops the file's unsynced writes for good while reads go on showing them, as Linux does.
 *   <li>A full disk takes part of a write that would grow a file, and then refuses.
 * </ul>
 */
final class SimulatedDisk {
    private static final int SECTOR = 512;

    enum Fault {
        NONE,
        STOP,
        FULL,
        FAILED_SYNC
    }

    /** A file or a directory. Its content is bytes or a map of names, and a change is a function of that content. */
    static final class Node {
        Object visible;
        Object durable;
        final List<UnaryOperator<Object>> unsynced = new ArrayList<>();

        Node(Object empty) {
            visible = empty;
            durable = empty;
        }

        byte[] bytes() {
            return (byte[]) visible;
        }

        @SuppressWarnings("unchecked")
        Map<String, Node> names() {
            return (Map<String, Node>) visible;
        }
    }

    final Node root = new Node(Map.of());

    /** The lines of the product that have asked for an fsync. */
    final Set<String> syncSites = new TreeSet<>();

    private final SplittableRandom random;
    private final String ignoredSite;
    private Fault fault = Fault.NONE;
    private int countdown;
    private int failedSyncs;

    /** An fsync from {@code ignoredSite} does nothing, as if that line had been taken out. */
    SimulatedDisk(long seed, String ignoredSite) {
        this.random = new SplittableRandom(seed);
        this.ignoredSite = ignoredSite;
    }

    /** Fills the empty disk with a copy of a real directory, all of it durable. */
    void load(Path directory) throws IOException {
        root.visible = nodeOf(directory).visible;
        root.durable = root.visible;
    }

    private static Node nodeOf(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return new Node(Files.readAllBytes(path));
        }
        var names = new TreeMap<String, Node>();
        try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
            for (Path child : children) {
                names.put(child.getFileName().toString(), nodeOf(child));
            }
        }
        return new Node(names);
    }

    /** The fault begins after so many more changes or syncs. */
    synchronized void arm(Fault next, int after) {
        fault = next;
        countdown = after;
    }

    synchronized void write(Node file, int offset, byte[] bytes) throws IOException {
        boolean full = strikes(Fault.FULL) && offset + bytes.length > file.bytes().length;
        int length = full ? random.nextInt(bytes.length) : bytes.length;
        file.visible = written(file.bytes(), offset, Arrays.copyOf(bytes, length));
        for (int from = 0; from < length; from += SECTOR - (offset + from) % SECTOR) {
            int at = offset + from;
            byte[] part = Arrays.copyOfRange(bytes, from, Math.min(length, from + SECTOR - at % SECTOR));
            file.unsynced.add(old -> written((byte[]) old, at, part));
        }
        if (full) {
            throw new IOException("No space left on device");
        }
    }

    private static byte[] written(byte[] old, int at, byte[] part) {
        byte[] bytes = Arrays.copyOf(old, Math.max(old.length, at + part.length));
        System.arraycopy(part, 0, bytes, at, part.length);
        return bytes;
    }

    synchronized void truncate(Node file, int size) throws IOException {
        change(file, old -> Arrays.copyOf((byte[]) old, Math.min(size, ((byte[]) old).length)));
    }

    /** A null node removes the name. */
    synchronized void name(Node directory, String name, Node node) throws IOException {
        change(directory, old -> {
            var names = new TreeMap<Object, Object>((Map<?, ?>) old);
            names.compute(name, (key, before) -> node);
            return names;
        });
    }

    private void change(Node node, UnaryOperator<Object> change) throws IOException {
        strikes(Fault.STOP);
        node.visible = change.apply(node.visible);
        node.unsynced.add(change);
    }

    synchronized void sync(Node node) throws IOException {
        String site = StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> frame.getClassName().contains(".log.file.")
                                && !frame.getMethodName().matches("sync|syncDirectory|orStop"))
                        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                        .findFirst()
                        .orElseThrow());
        syncSites.add(site);
        if (strikes(Fault.FAILED_SYNC)) {
            fault = Fault.NONE;
            failedSyncs++;
            node.unsynced.removeIf(change -> node.visible instanceof byte[]);
            throw new IOException("Input/output error");
        }
        if (!site.equals(ignoredSite)) {
            settle(node, 1);
        }
    }

    synchronized int failedSyncs() {
        return failedSyncs;
    }

    /** Whether the fault that was armed has begun. */
    synchronized boolean isFailing() {
        return countdown < 0;
    }

    private boolean strikes(Fault kind) throws IOException {
        boolean begun = countdown-- <= 0;
        if (begun && fault == Fault.STOP) {
            throw new IOException("the process has stopped");
        }
        return begun && fault == kind;
    }

    synchronized void cutPower() {
        cutPower(root, List.of(0.0, 0.0, 0.5, 0.99).get(random.nextInt(4)));
    }

    private void cutPower(Node node, double survival) {
        settle(node, survival);
        node.visible = node.durable;
        if (node.visible instanceof Map) {
            node.names().values().forEach(child -> cutPower(child, survival));
        }
    }

    private void settle(Node node, double survival) {
        for (UnaryOperator<Object> change : node.unsynced) {
            node.durable = survival == 1 || random.nextDouble() < survival ? change.apply(node.durable) : node.durable;
        }
        node.unsynced.clear();
    }
}
