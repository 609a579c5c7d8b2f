package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;

/** A histogram of the time from impression to click, late clicks included. */
final class Delays {
    private final long[] counts = new long[JoinStatus.DELAY_EDGES_SECONDS.size() + 1];

    /** Adds the counts of another histogram. */
    void addAll(long[] more) {
        Arrays.setAll(counts, bin -> counts[bin] + more[bin]);
    }

    void add(long millis) {
        int bin = 0;
        while (bin < counts.length - 1 && millis > 1000 * JoinStatus.DELAY_EDGES_SECONDS.get(bin)) {
            bin++;
        }
        counts[bin]++;
    }

    long[] counts() {
        return counts.clone();
    }

    void write(StateSink out) {
        Arrays.stream(counts).forEach(out::putTime);
    }

    void read(StateReader in) throws IOException {
        for (int bin = 0; bin < counts.length; bin++) {
            counts[bin] = in.getLong();
        }
    }
}
