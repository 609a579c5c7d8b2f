package dev.regretless.cli.replay;

import dev.regretless.feature.Example;
import dev.regretless.feature.FieldNames;
import dev.regretless.measure.Contest;
import dev.regretless.measure.DoublyRobust;
import dev.regretless.measure.Score;
import dev.regretless.measure.ScoreSums;
import dev.regretless.measure.regret.Regret;
import dev.regretless.model.Model;
import dev.regretless.model.RowObserver;
import dev.regretless.service.view.SummaryView;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One learner's run over the rows. Its meters count this run alone, whatever a loaded model has seen before. */
public final class LearnerRun {
    private static final long END_OF_TIME = Long.MAX_VALUE / 2;

    private final String name;
    private final Model model;
    private final Scorecard training = new Scorecard();

    /** Where labels come late, the rows that were scored once the model was warm. Those before got a prior rate. */
    private final Scorecard warm = new Scorecard();

    private final Contest againstFirst = new Contest();
    private final Scorecard test = new Scorecard();
    private final Judgement judgement = new Judgement();
    private final double sampleRate;
    private @Nullable LateLabels delayed;
    private @Nullable OwnChoices choices;
    private double testSampleRate = 1;
    private long repeats;

    /** Over the clicks that had a value and a forecast of it: the sums of the two. */
    private double forecastValue;

    private double trueValue;

    /** Takes the name that it is shown under, and a model that is new or has been loaded. */
    public LearnerRun(String name, Model model) {
        this.name = name;
        this.model = model;
        this.sampleRate = model.status().settings().negativeSampleRate();
    }

    public Model model() {
        return model;
    }

    public void setTestSampleRate(double share) {
        testSampleRate = share;
    }

    private double otherWeight(Example example, Chunk chunk) {
        return example.weight() / (chunk.isTest ? testSampleRate : sampleRate);
    }

    String name() {
        return name;
    }

    void delayLabels(Duration delay, boolean hasOutcomeTimes, long maxBytes) {
        delayed = new LateLabels(model, delay, !hasOutcomeTimes, maxBytes);
    }

    void judgeChoicesOf(String field) {
        choices = new OwnChoices(model, field);
    }

    /** Null unless its own choices are judged. */
    DoublyRobust.@Nullable Estimate offPolicy() {
        return choices == null ? null : choices.estimate();
    }

    /** Scores each row of a chunk, and learns it now or later unless it is a test row. Fills in the probabilities. */
    void take(Chunk chunk, boolean judged, double[] probabilities, double @Nullable [] ofFirst) {
        var meters = new ChunkMeters(chunk, judged, probabilities, ofFirst);
        if (delayed == null && !chunk.isTest) {
            model.take(chunk.rows, meters);
        } else {
            while (meters.at < chunk.rows.size()) {
                scoreOnly(chunk, meters);
            }
        }
    }

    /** Takes a row that is learned later or never. */
    private void scoreOnly(Chunk chunk, ChunkMeters meters) {
        int at = meters.at;
        Example row = chunk.rows.get(at);
        if (delayed != null) {
            // The test comes after every label. One row's time is not trusted beyond that of the next.
            delayed.reach(chunk.isTest ? END_OF_TIME : Math.max(0, Math.min(row.time(), chunk.timeAfter(at))));
        }
        if (!row.labelled() || !(chunk.isTest || model.remember(row.id()))) {
            meters.passedOver(row);
            return;
        }
        meters.arrived(row);
        double probability =
                delayed == null || chunk.isTest ? model.score(row) : delayed.show(row, chunk.outcomeTimes[at]);
        meters.scored(row, otherWeight(row, chunk), Score.ofProbability(probability), 0);
    }

    /** Is told of each row of a chunk in turn. */
    private final class ChunkMeters implements RowObserver {
        private final Chunk chunk;
        private final boolean judged;
        private final double[] probabilities;

        /** Those of the first learner, if this one is compared with it. */
        private final double @Nullable [] ofFirst;

        /** How many rows have been scored, and how many have arrived. A block of rows lies between the two. */
        private int at;

        private int arrived;

        ChunkMeters(Chunk chunk, boolean judged, double[] probabilities, double @Nullable [] ofFirst) {
            this.ofFirst = ofFirst;
            this.chunk = chunk;
            this.judged = judged;
            this.probabilities = probabilities;
        }

        @Override
        public void arrived(Example example) {
            if (judged && !Double.isNaN(example.value()) && model.predictor().values() != null) {
                forecastValue += model.predictor().meanValue(example.features());
                trueValue += example.value();
            }
            if (judged && choices != null) {
                choices.add(example, otherWeight(example, chunk), chunk.propensities[arrived]);
            }
            arrived++;
        }

        @Override
        public void passedOver(Example example) {
            arrived++;
            repeats += example.labelled() ? 1 : 0;
            probabilities[at++] = model.score(example);
        }

        @Override
        public void scored(Example example, double otherWeight, Score score, long key) {
            (chunk.isTest ? test : training).add(example, otherWeight, score);
            if (delayed != null && !chunk.isTest && model.predictor().isWarm()) {
                warm.add(example, otherWeight, score);
            }
            if (ofFirst != null) {
                againstFirst.add(
                        Judgement.logit(ofFirst[at]), Judgement.logit(score.probability()), example, otherWeight);
            }
            if (judged) {
                judgement.add(example, otherWeight, score.probability(), chunk.baselines[at], chunk.groups[at]);
            }
            probabilities[at++] = score.probability();
        }
    }

    /** Learns the labels that are still to come. */
    void finish(FieldNames names) {
        if (delayed != null) {
            delayed.reach(END_OF_TIME);
            delayed.finish();
        }
        model.nameFields(names);
        model.publish();
    }

    /** How many rows were not learned, because their id had come before. */
    long repeats() {
        return repeats;
    }

    /** The forecast over the true value of the judged clicks, or null if none had both. */
    @Nullable
    Double valueCalibration() {
        return ScoreSums.ratio(forecastValue, trueValue);
    }

    SummaryView summary(Regret regret) {
        return SummaryView.of(model.status(), training.tally(), training.figures(), regret);
    }

    Scorecard training() {
        return training;
    }

    /** Null unless labels came late, and the model got warm. */
    @Nullable
    Scorecard warm() {
        return warm.tally().exampleCount() == 0 ? null : warm;
    }

    Judgement.Comparison againstFirst() {
        return Judgement.Comparison.of(againstFirst);
    }

    Scorecard test() {
        return test;
    }

    Judgement judgement() {
        return judgement;
    }
}
