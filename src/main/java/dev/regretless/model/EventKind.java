package dev.regretless.model;

import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.state.StateWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * All that there is to one kind of {@link Event}. {@link EventKinds} lists them.
 *
 * @param code its stored number, which is never used for another kind
 * @param since the lowest level at which it may be appended, since pods that write at that level can apply it
 */
record EventKind<E extends Event>(
        int code,
        FormatLevel since,
        Class<E> type,
        Function<E, ByteBuffer[]> encoder,
        Decoder<E> decoder,
        Effect<E> effect) {

    /** Reads an event's body, which fills the rest of the buffer. */
    interface Decoder<E> {
        E decode(ByteBuffer body) throws IOException;
    }

    /** What an event does to a model. */
    interface Effect<E> {
        Receipt apply(Model model, E event, long time, Delivery delivery);
    }

    /**
     * A kind that an operator sends. Its body is a small state stream.
     *
     * @param change applies it, and returns whether it counts as a new version of the model
     */
    static <E extends Event> EventKind<E> action(
            int code,
            FormatLevel since,
            Class<E> type,
            BiConsumer<E, StateSink> writer,
            StateReader.Parser<E> reader,
            BiPredicate<Model, E> change) {
        return new EventKind<>(
                code,
                since,
                type,
                event -> new ByteBuffer[] {ByteBuffer.wrap(StateWriter.toBytes(since, out -> writer.accept(event, out)))
                },
                body -> StateReader.read(body, reader),
                (model, event, time, delivery) -> model.applyAction(() -> change.test(model, event)));
    }

    /** The event's body, in parts that are to be joined. */
    ByteBuffer[] encode(Event event) {
        return encoder.apply(type.cast(event));
    }

    Receipt apply(Model model, Event event, long time, Delivery delivery) {
        return effect.apply(model, type.cast(event), time, delivery);
    }
}
