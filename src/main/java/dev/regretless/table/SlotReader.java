package dev.regretless.table;

import dev.regretless.state.StateReader;
import java.io.IOException;
import java.util.function.LongPredicate;

/** Reads the stored state of one feature into its slot. */
public interface SlotReader {
    void read(StateReader in, Slot into) throws IOException;

    /** Reads so many words as they are. Each must be a finite double, and pass a check. */
    static SlotReader of(int width, LongPredicate isSound) {
        return (in, into) -> {
            for (int word = 0; word < width; word++) {
                into.set(word, in.getDouble());
                StateReader.require(isSound.test(into.bits(word)), "a feature has a number that is not finite");
            }
        };
    }
}
