package dev.regretless.state;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Copies a structure through its stored form, which is piped so that it is never held whole. */
public final class StateCopy {
    private StateCopy() {}

    /** Has {@code loader} read what {@code writer} writes. The original must not change meanwhile. */
    public static void copy(Consumer<StateSink> writer, Section.Loader loader) {
        try {
            Pipe pipe = Pipe.open();
            CompletableFuture<Void> written = CompletableFuture.runAsync(
                    () -> write(pipe, writer), work -> new Thread(work, "state-copy").start());
            try (InputStream bytes = Channels.newInputStream(pipe.source())) {
                StateReader.read(bytes, in -> {
                    loader.load(in);
                    return true;
                });
            }
            written.join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(Pipe pipe, Consumer<StateSink> writer) {
        try (OutputStream bytes = Channels.newOutputStream(pipe.sink())) {
            StateWriter.write(bytes, FormatLevel.NEWEST, writer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
