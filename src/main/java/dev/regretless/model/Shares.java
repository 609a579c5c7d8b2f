package dev.regretless.model;

import dev.regretless.measure.ArmStanding;
import dev.regretless.measure.LiveTest;
import dev.regretless.predict.Split;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which units the challengers serve, and the live test that has run since that last changed. For the model's writer.
 */
final class Shares {
    private Split split = Split.NONE;
    private @Nullable LiveTest test;

    /** The join's number of the first impression that came during the test. Those before had other arms. */
    private long firstImpression;

    private long nextImpression;

    Split split() {
        return split;
    }

    /** Is told after each event how many impressions the join has numbered. */
    void noteImpressions(long numbered) {
        nextImpression = numbered;
    }

    /** A change starts the test again. */
    void set(String challenger, double share) {
        Split changed = split.with(challenger, share);
        if (!changed.equals(split)) {
            split = changed;
            restart();
        }
    }

    void restart() {
        test = split.equals(Split.NONE) ? null : new LiveTest(split);
        firstImpression = nextImpression;
    }

    void add(LabelledBlock block) {
        if (test != null) {
            for (LabelledBlock.Row row : block) {
                if (row.isExample() || -1 - row.key >= firstImpression) {
                    test.add(row.example, row.otherWeight);
                }
            }
        }
    }

    /** Empty while no challenger has a share. */
    List<ArmStanding> standings() {
        return test == null ? List.of() : test.standings();
    }

    long bytes() {
        return test == null ? 0 : LiveTest.BYTES;
    }

    void write(StateSink out) {
        split.write(out);
        if (test != null) {
            out.putLong(firstImpression);
            test.write(out);
        }
    }

    void read(StateReader in) throws IOException {
        split = Split.read(in);
        restart();
        if (test != null) {
            firstImpression = in.getTotal();
            test.read(in);
        }
    }
}
