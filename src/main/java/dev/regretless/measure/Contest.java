package dev.regretless.measure;

import dev.regretless.feature.Example;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares a challenger with the serving learner twice: on all examples, and on the later ones alone, which leaves its
 * warm-up out. A later comparison begins after 1,000 examples and again at each doubling, and the last but one is
 * reported. Those points are fixed beforehand, and each comparison has its own share of the error probability. So all
 * the intervals hold together with probability 95%, however often they are looked at.
 */
public final class Contest {
    private static final double WHOLE_ERROR = 0.03;
    private static final double LATER_ERROR = 0.02;
    private static final long FIRST_START = 1000;
    private static final int KEPT = 2;

    private final PairedDifference whole = new PairedDifference();

    /** The oldest first. */
    private final List<PairedDifference> later = new ArrayList<>();

    private long begun;
    private long nextStart = FIRST_START;

    /** Whether the challenger's loss is lower or higher beyond doubt. */
    public enum Verdict {
        BETTER,
        WORSE,
        UNDECIDED
    }

    /**
     * Where a contest stands.
     *
     * @param laterExamples those that {@code afterWarmUp} covers
     */
    public record Standing(
            long examples,
            PairedDifference.@Nullable Interval difference,
            long laterExamples,
            PairedDifference.@Nullable Interval afterWarmUp) {
        /** The later examples decide. Until they do, all examples decide, unless the later ones lean the other way. */
        public Verdict verdict() {
            if (afterWarmUp != null && decides(afterWarmUp)) {
                return afterWarmUp.mean() < 0 ? Verdict.BETTER : Verdict.WORSE;
            } else if (difference == null
                    || !decides(difference)
                    || (afterWarmUp != null && afterWarmUp.mean() * difference.mean() <= 0)) {
                return Verdict.UNDECIDED;
            }
            return difference.mean() < 0 ? Verdict.BETTER : Verdict.WORSE;
        }

        private static boolean decides(PairedDifference.Interval interval) {
            return interval.lower() > 0 || interval.upper() < 0;
        }
    }

    /** Adds a row that both have scored. */
    public void add(double servingLogit, double logit, Example row, double otherWeight) {
        if (whole.examples() >= nextStart) {
            if (later.size() == KEPT) {
                later.remove(0);
            }
            later.add(new PairedDifference());
            begun++;
            nextStart = 2 * whole.examples();
        }
        whole.add(servingLogit, logit, row.clicks(), row.others(), row.weight(), otherWeight);
        for (PairedDifference difference : later) {
            difference.add(servingLogit, logit, row.clicks(), row.others(), row.weight(), otherWeight);
        }
    }

    public Standing standing() {
        if (later.isEmpty()) {
            return new Standing(whole.examples(), whole.interval(WHOLE_ERROR), 0, null);
        }
        double number = (double) (begun - later.size() + 1);
        return new Standing(
                whole.examples(),
                whole.interval(WHOLE_ERROR),
                later.get(0).examples(),
                later.get(0).interval(LATER_ERROR / (number * (number + 1))));
    }

    public void write(StateSink out) {
        whole.write(out);
        out.putLong(begun);
        out.putLong(nextStart);
        later.forEach(difference -> difference.write(out));
    }

    public void read(StateReader in) throws IOException {
        whole.read(in);
        begun = in.getTotal();
        nextStart = in.getTotal();
        while (later.size() < Math.min(KEPT, begun)) {
            later.add(new PairedDifference());
            later.get(later.size() - 1).read(in);
        }
    }
}
