package dev.regretless.engine;

import dev.regretless.engine.SimulatedDisk.Node;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Shows a {@link SimulatedDisk} through NIO, so that the store runs on it unchanged. */
final class SimulatedFiles extends UnusedFileOperations {
    private final SimulatedDisk disk;
    private final FileSystem system = systemOf(this);

    SimulatedFiles(SimulatedDisk disk) {
        this.disk = disk;
    }

    Path root() {
        return wrap(Path.of("/"));
    }

    /** A real path does the work on names, and is never used to reach a file. */
    private Path wrap(Path name) {
        return (Path) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Path.class}, (proxy, method, arguments) -> {
                    Object[] plain = arguments == null
                            ? null
                            : Stream.of(arguments)
                                    .map(it -> it instanceof Path ? Path.of(it.toString()) : it)
                                    .toArray();
                    Object result = method.getName().equals("getFileSystem") ? system : method.invoke(name, plain);
                    return result instanceof Path path ? wrap(path) : result;
                });
    }

    private Node find(Path path) throws IOException {
        synchronized (disk) {
            Node node = path.getParent() == null
                    ? disk.root
                    : find(path.getParent()).names().get(path.getFileName().toString());
            if (node == null) {
                throw new NoSuchFileException(path.toString());
            }
            return node;
        }
    }

    private void name(Path path, Node node) throws IOException {
        disk.name(find(path.getParent()), path.getFileName().toString(), node);
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        if (!Files.exists(path)
                && (options.contains(StandardOpenOption.CREATE) || options.contains(StandardOpenOption.CREATE_NEW))) {
            name(path, new Node(new byte[0]));
        } else if (options.contains(StandardOpenOption.TRUNCATE_EXISTING)) {
            disk.truncate(find(path), 0);
        }
        return new OpenFile(find(path));
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return newFileChannel(path, options);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path directory, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        List<Path> entries = find(directory).names().keySet().stream()
                .map(directory::resolve)
                .toList();
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return entries.iterator();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
        if (Files.exists(directory)) {
            throw new FileAlreadyExistsException(directory.toString());
        }
        name(directory, new Node(Map.of()));
    }

    @Override
    public void delete(Path path) throws IOException {
        find(path);
        name(path, null);
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        name(target, find(source));
        name(source, null);
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        find(path);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        boolean isDirectory = find(path).visible instanceof Map;
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.getName().equals("isDirectory") && isDirectory));
    }

    private final class OpenFile extends UnusedChannelOperations {
        private final Node node;
        private int position;

        OpenFile(Node node) {
            this.node = node;
        }

        @Override
        public int read(ByteBuffer into, long at) {
            byte[] bytes = node.bytes();
            int count = (int) Math.min(into.remaining(), bytes.length - at);
            into.put(bytes, (int) Math.min(at, bytes.length), Math.max(0, count));
            return count > 0 ? count : -1;
        }

        @Override
        public int write(ByteBuffer from, long at) throws IOException {
            byte[] bytes = new byte[from.remaining()];
            from.get(bytes);
            disk.write(node, (int) at, bytes);
            return bytes.length;
        }

        @Override
        public int read(ByteBuffer into) {
            int count = read(into, position);
            position += Math.max(0, count);
            return count;
        }

        @Override
        public int write(ByteBuffer from) throws IOException {
            int count = write(from, position);
            position += count;
            return count;
        }

        @Override
        public long position() {
            return position;
        }

        @Override
        public long size() {
            return node.bytes().length;
        }

        @Override
        public FileChannel truncate(long size) throws IOException {
            disk.truncate(node, (int) size);
            return this;
        }

        @Override
        public void force(boolean metadata) throws IOException {
            disk.sync(node);
        }

        @Override
        protected void implCloseChannel() {}
    }
}
