package dev.regretless.format.audit;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.format.row.RowReader;
import dev.regretless.input.InvalidInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes rows from a reader and finishes and checks each, so that whatever it lets through can be learned. */
public final class ValidatingRowReader {
    private static final int KEPT_FAULTS = 10;

    private final RowReader reader;
    private final FeatureHasher hasher;
    private final @Nullable ColumnListener taps;
    private final Consumer<Features> learnerCheck;
    private final long maxSkipped;
    private final List<InvalidInputException> faults = new ArrayList<>();
    private long skipped;
    private long features;
    private long good;

    /**
     * Takes rows from {@code reader}.
     *
     * @param learnerCheck refuses rows that the model's learner cannot take
     * @param maxSkipped how many bad rows may be passed over; with 0 the first is refused for its own fault
     */
    public ValidatingRowReader(
            RowReader reader, FeatureHasher hasher, Consumer<Features> learnerCheck, long maxSkipped) {
        this(reader, hasher, null, learnerCheck, maxSkipped);
    }

    /** The same, with taps that listen to the hasher. */
    public ValidatingRowReader(
            RowReader reader,
            FeatureHasher hasher,
            @Nullable ColumnListener taps,
            Consumer<Features> learnerCheck,
            long maxSkipped) {
        this.reader = reader;
        this.taps = taps;
        this.hasher = hasher;
        this.learnerCheck = learnerCheck;
        this.maxSkipped = maxSkipped;
    }

    /** Reads the next good row, and returns false at the end. */
    public boolean next(Example into) throws IOException {
        while (true) {
            try {
                into.clear();
                if (taps != null) {
                    taps.beginRow();
                }
                if (!reader.next(into)) {
                    return false;
                }
                int crossed = hasher.finish(into.features(), reader.countsAreLinear());
                learnerCheck.accept(into.features());
                if (into.weight() == 0) {
                    // As in Vowpal Wabbit, such a row is scored and not learned.
                    into.setCounts(0, 0);
                    into.setWeight(1);
                }
                if (taps != null) {
                    taps.endRow(into, reader);
                }
                features += crossed;
                good++;
                return true;
            } catch (InvalidInputException e) {
                skip(e);
            }
        }
    }

    /** Treats the row that was just read as a bad one: it is counted as skipped, or else this throws. */
    public void refuse(InvalidInputException fault) {
        good--;
        skip(fault);
    }

    private void skip(InvalidInputException fault) {
        if (maxSkipped == 0 || fault.isTooLarge()) {
            throw reader.locate(fault);
        }
        if (skipped == maxSkipped) {
            throw InvalidInputException.tooLarge("there are more bad rows than the limit, " + maxSkipped);
        }
        if (skipped++ < KEPT_FAULTS) {
            faults.add(reader.locate(fault));
        }
    }

    /** The features of all good rows so far, after crosses. */
    public long features() {
        return features;
    }

    /** The number of the row that was read last, from 1, with the skipped ones counted. */
    public long number() {
        return good + skipped;
    }

    public long skipped() {
        return skipped;
    }

    /** Why the first few skipped rows were. */
    public List<InvalidInputException> faults() {
        return faults;
    }
}
