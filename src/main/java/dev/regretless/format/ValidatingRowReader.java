package dev.regretless.format;

import dev.regretless.error.InvalidInputException;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Takes rows from a reader and finishes and checks each, so that whatever it lets through can be learned. */
public final class ValidatingRowReader {
    private static final int KEPT_FAULTS = 10;

    private final RowReader reader;
    private final FeatureHasher hasher;
    private final Consumer<Features> learnerCheck;
    private final long maxSkipped;
    private final List<InvalidInputException> faults = new ArrayList<>();
    private long skipped;
    private long features;

    /**
     * Takes rows from {@code reader}.
     *
     * @param learnerCheck refuses rows that the model's learner cannot take
     * @param maxSkipped how many bad rows may be passed over; with 0 the first is refused for its own fault
     */
    public ValidatingRowReader(
            RowReader reader, FeatureHasher hasher, Consumer<Features> learnerCheck, long maxSkipped) {
        this.reader = reader;
        this.hasher = hasher;
        this.learnerCheck = learnerCheck;
        this.maxSkipped = maxSkipped;
    }

    /** Reads the next good row, and returns false at the end. */
    public boolean next(Example into) throws IOException {
        while (true) {
            try {
                into.clear();
                if (!reader.next(into)) {
                    return false;
                }
                int crossed = hasher.finish(into.features(), reader.countsAreLinear());
                learnerCheck.accept(into.features());
                features += crossed;
                return true;
            } catch (InvalidInputException e) {
                if (maxSkipped == 0 || e.isTooLarge()) {
                    throw reader.locate(e);
                }
                if (skipped == maxSkipped) {
                    throw InvalidInputException.tooLarge("there are more bad rows than the limit, " + maxSkipped);
                }
                if (skipped++ < KEPT_FAULTS) {
                    faults.add(reader.locate(e));
                }
            }
        }
    }

    /** The features of all good rows so far, after crosses. */
    public long features() {
        return features;
    }

    public long skipped() {
        return skipped;
    }

    /** Why the first few skipped rows were. */
    public List<InvalidInputException> faults() {
        return faults;
    }
}
