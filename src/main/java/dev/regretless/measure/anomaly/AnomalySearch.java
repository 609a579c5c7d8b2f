package dev.regretless.measure.anomaly;

import dev.regretless.measure.ScoreSums;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Finds the anomalies in a history. Each minute is scored by a log-likelihood ratio against the usual minutes before
 * it, and an anomaly is a run whose scores add up to enough. It does not compare with predictions, since the model
 * learns a fault within a few hundred clicks.
 */
public final class AnomalySearch {
    private static final int USUAL_MINUTES = 30;
    private static final double LEAST_USUAL_CLICKS = 50;

    /** The nats by which the model must have led a constant rate in the usual minutes, for that lead to be watched. */
    private static final double LEAST_USUAL_LEAD = 50;

    /** In nats. Chance reaches it far less often than once in e to this power minutes. */
    private static final double THRESHOLD = 12;

    /** A run of this many minutes becomes the usual. */
    private static final int LONGEST = 360;

    /** So do the latest minutes, once they have had this many anomalies. */
    private static final int RECURRING = 3;

    private final List<Period> minutes;
    private final List<Long> accepts;
    private final Deque<ScoreSums> usual = new ArrayDeque<>();
    private final List<Anomaly> found = new ArrayList<>();

    /** The index of the minute after each anomaly. */
    private final List<Integer> ends = new ArrayList<>();

    private AnomalySearch(List<Period> all, List<Long> accepts) {
        this.accepts = accepts;
        minutes = all.stream().filter(minute -> minute.sums().weight() > 0).toList();
    }

    /**
     * Returns the anomalies of some minutes. Both are oldest first. Takes the versions at which falls were accepted.
     */
    public static List<Anomaly> in(List<Period> minutes, List<Long> accepts) {
        var search = new AnomalySearch(minutes, accepts);
        for (int at = 0; at < search.minutes.size(); ) {
            at = search.searchFrom(at);
        }
        search.addWithheld(minutes);
        return search.found.stream()
                .sorted(Comparator.comparingLong(it -> it.period().afterVersion()))
                .toList();
    }

    private void addWithheld(List<Period> all) {
        int first = 0;
        for (int end = 0; end <= all.size(); end++) {
            if (end == all.size() || all.get(end).withheld() == 0) {
                if (end > first) {
                    boolean ongoing = all.stream()
                            .skip(end)
                            .allMatch(later -> later.sums().weight() == 0);
                    List<Period> before = all.subList(Math.max(0, first - USUAL_MINUTES), first);
                    found.add(new Anomaly(
                            Anomaly.Kind.CLICKS_MISSING,
                            Period.of(all.subList(first, end)),
                            ScoreSums.of(before.stream().map(Period::sums).toList()),
                            ongoing,
                            false,
                            0));
                }
                first = end + 1;
            }
        }
    }

    /** Returns the first minute that is still to be looked at. */
    private int searchFrom(int first) {
        ScoreSums baseline = ScoreSums.of(usual);
        if (baseline.clickCount() >= LEAST_USUAL_CLICKS) {
            double dispersion = dispersion(baseline);
            for (Anomaly.Kind kind : Anomaly.Kind.values()) {
                int end = endOfRun(first, minute -> score(kind, minute, baseline) / dispersion);
                if (end > first) {
                    add(kind, first, end, baseline);
                    return end;
                }
            }
        }
        addToUsual(minutes.get(first));
        return first + 1;
    }

    private void add(Anomaly.Kind kind, int first, int end, ScoreSums baseline) {
        // After a fault in the clicks the model needs a while to unlearn it, which is no fault of these minutes.
        if (kind == Anomaly.Kind.LOSS_UP && !ends.isEmpty() && first <= ends.get(ends.size() - 1) + 1) {
            return;
        }
        List<Period> run = minutes.subList(first, end);
        // The newest minute may have too few examples yet to count either way.
        boolean ongoing = end >= minutes.size() - 1;
        Period period = Period.of(run);
        boolean accepted = kind == Anomaly.Kind.CLICKS_DOWN
                && accepts.stream()
                        .anyMatch(it -> it > period.afterVersion()
                                && (ongoing || it <= minutes.get(end).throughVersion()));
        found.add(new Anomaly(kind, period, baseline, ongoing, accepted, 0));
        ends.add(end);
        if (accepted
                || run.size() > LONGEST - USUAL_MINUTES
                || (ends.size() >= RECURRING && ends.get(ends.size() - RECURRING) > end - USUAL_MINUTES)) {
            usual.clear();
            minutes.subList(Math.max(accepted ? first : 0, end - USUAL_MINUTES), end)
                    .forEach(this::addToUsual);
        }
    }

    private void addToUsual(Period minute) {
        usual.addLast(minute.sums());
        if (usual.size() > USUAL_MINUTES) {
            usual.removeFirst();
        }
    }

    /**
     * Returns the end of the run from {@code first} that has the highest score, or {@code first} if that is too low.
     */
    private int endOfRun(int first, ToDoubleFunction<ScoreSums> score) {
        double sum = 0;
        double best = 0;
        int end = first;
        for (int at = first; at < Math.min(minutes.size(), first + LONGEST); at++) {
            sum += score.applyAsDouble(minutes.get(at).sums());
            if (sum <= Math.max(0, best - THRESHOLD)) {
                break;
            } else if (sum > best) {
                best = sum;
                end = at + 1;
            }
        }
        return best >= THRESHOLD ? end : first;
    }

    private static double score(Anomaly.Kind kind, ScoreSums minute, ScoreSums baseline) {
        double expected = minute.weight() * baseline.rate();
        double lead = baseline.constantLoss() - baseline.loss();
        double nats = switch (kind) {
            case CLICKS_MISSING -> 0;
            case CLICKS_UP -> ClickTests.likelihoodRatio(minute.clicks(), expected, 1.8, 1.25);
            case CLICKS_DOWN -> ClickTests.likelihoodRatio(minute.clicks(), expected, 1 / 1.8, 1 / 1.25);
            // A constant rate that is fitted in hindsight gains half a nat by that.
            case LOSS_UP ->
                lead < LEAST_USUAL_LEAD * baseline.observationWeight()
                        ? 0
                        : lead / 3 * minute.weight() / baseline.weight()
                                - (minute.constantLoss() - minute.loss() + baseline.observationWeight() / 2);
        };
        return nats / baseline.observationWeight();
    }

    /** Returns how many times more the usual minutes vary than chance makes them. Batches of one site do. */
    private double dispersion(ScoreSums baseline) {
        double squares = usual.stream()
                .mapToDouble(minute -> ClickTests.pearson(minute, baseline))
                .sum();
        return Math.max(1, squares / Math.max(1, usual.size() - 1));
    }
}
