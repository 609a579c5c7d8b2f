package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.KeyRing;
import java.io.IOException;

/** What the latest clicks were worth, by id, until their impressions are learned. */
final class ClickValues {
    private static final int REMEMBERED = 1_000_000;

    private final KeyRing ring = new KeyRing(1, REMEMBERED);

    /** Remembers a click's value, if it has one. */
    void add(Example click) {
        if (!Double.isNaN(click.value())) {
            long known = ring.find(click.id());
            ring.set(known < 0 ? ring.add(click.id()) : known, 0, Double.doubleToLongBits(click.value()));
        }
    }

    /** Returns NaN for a click that had none. */
    double of(long id) {
        long entry = ring.find(id);
        return entry < 0 ? Double.NaN : Double.longBitsToDouble(ring.get(entry, 0));
    }

    long bytes() {
        return ring.bytes();
    }

    void write(StateSink out) {
        ring.write(out, entry -> out.putLong(ring.get(entry, 0)));
    }

    void read(StateReader in) throws IOException {
        ring.read(in, entry -> ring.set(entry, 0, Double.doubleToLongBits(Math.min(Example.MAX_VALUE, in.getSum()))));
    }
}
