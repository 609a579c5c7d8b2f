package dev.regretless.cli.replay;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.regretless.feature.Example;
import dev.regretless.input.Options;
import dev.regretless.learn.math.Logistic;
import dev.regretless.measure.Contest;
import dev.regretless.measure.Figures;
import dev.regretless.measure.PairedDifference;
import dev.regretless.measure.Score;
import dev.regretless.service.view.ChallengerView;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One learner's meters on the judged rows: beside the baseline, and for each value of a field. */
public final class Judgement {
    /** Later values are counted together. Each takes 80 KB. */
    private static final int MAX_GROUPS = 200;

    private static final String OTHERS = "(all others)";

    private final Scorecard baselineCard = new Scorecard();
    private final Map<String, Judged> groups = new HashMap<>();
    private final Contest contest = new Contest();

    private long withoutBaseline;

    /**
     * The baseline's figures, and how the learner compares.
     *
     * @param missing the labelled rows that have no baseline, and are left out
     */
    public record Baseline(
            @JsonUnwrapped Figures figures, @JsonUnwrapped Comparison comparison, long missing) {}

    /**
     * How a learner compares with another predictor, as a challenger would.
     *
     * @param difference the learner's mean log loss less the other's
     * @param verdict on the learner
     */
    public record Comparison(
            PairedDifference.@Nullable Interval difference,
            ChallengerView.@Nullable AfterWarmUp afterWarmUp,
            String verdict) {
        static Comparison of(Contest contest) {
            Contest.Standing standing = contest.standing();
            return new Comparison(
                    standing.difference(),
                    ChallengerView.AfterWarmUp.of(standing),
                    Options.spelling(standing.verdict()));
        }
    }

    /** The figures of the rows that have one value, and the baseline's on those of them that have one. */
    public record Group(
            String value,
            @JsonUnwrapped Figures figures,
            @Nullable Double baselineLogLoss) {}

    private static final class Judged {
        final Scorecard learner = new Scorecard();

        @Nullable
        Scorecard baseline;

        void addBaseline(Example row, double otherWeight, double probability) {
            baseline = baseline == null ? new Scorecard() : baseline;
            baseline.add(row, otherWeight, Score.ofProbability(probability));
        }
    }

    /** Adds a labelled row, with its baseline probability or NaN. */
    void add(Example row, double otherWeight, double probability, double baseline, @Nullable String value) {
        Judged group = value == null ? null : group(value);
        if (group != null) {
            group.learner.add(row, otherWeight, Score.ofProbability(probability));
        }
        if (Double.isNaN(baseline)) {
            withoutBaseline++;
            return;
        }

        baselineCard.add(row, otherWeight, Score.ofProbability(baseline));
        contest.add(logit(baseline), logit(probability), row, otherWeight);
        if (group != null) {
            group.addBaseline(row, otherWeight, baseline);
        }
    }

    /** It is finite even for 0 and 1. */
    static double logit(double probability) {
        return Logistic.clamp(Math.log(probability / (1 - probability)));
    }

    private Judged group(String value) {
        return groups.computeIfAbsent(
                groups.size() < MAX_GROUPS || groups.containsKey(value) ? value : OTHERS, first -> new Judged());
    }

    /** Returns the baseline's meters, which are empty if no row had one. */
    Scorecard baselineCard() {
        return baselineCard;
    }

    Baseline baseline() {
        return new Baseline(baselineCard.figures(), Comparison.of(contest), withoutBaseline);
    }

    /** Returns the groups, the largest first. */
    List<Group> groups() {
        return groups.entrySet().stream()
                .map(it -> new Group(
                        it.getKey(),
                        it.getValue().learner.figures(),
                        it.getValue().baseline == null
                                ? null
                                : it.getValue().baseline.figures().logLoss()))
                .sorted(Comparator.comparingLong((Group group) -> -group.figures.examples())
                        .thenComparing(Group::value))
                .toList();
    }
}
