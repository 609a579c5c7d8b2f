package dev.regretless.cli.replay;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.FieldNames;
import dev.regretless.measure.ScoreSums;
import dev.regretless.measure.regret.Regret;
import dev.regretless.model.Model;
import dev.regretless.service.view.SummaryView;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One learner's run over the rows. Its meters count this run alone, whatever a loaded model has seen before. */
public final class LearnerRun {
    private static final long END_OF_TIME = Long.MAX_VALUE / 2;

    private final String name;
    private final Model model;
    private final Scorecard training = new Scorecard();
    private final Scorecard test = new Scorecard();
    private final Judgement judgement = new Judgement();
    private final Example row = new Example();
    private final double sampleRate;
    private @Nullable LateLabels delayed;
    private long repeats;

    /** Whether the model's own meters have seen earlier rows too, or only a sample of these. */
    private boolean metersDiffer;

    /** Over the clicks that had a value and a forecast of it: the sums of the two. */
    private double forecastValue;

    private double trueValue;

    /** Takes the name that it is shown under, and a model that is new or has been loaded. */
    public LearnerRun(String name, Model model) {
        this.name = name;
        this.model = model;
        this.metersDiffer =
                model.status().version() > 0 || model.status().settings().downsample() < 1;
        this.sampleRate = model.status().settings().negativeSampleRate();
    }

    public Model model() {
        return model;
    }

    String name() {
        return name;
    }

    void delayLabels(Duration delay, boolean hasOutcomeTimes, long maxBytes) {
        delayed = new LateLabels(model, delay, !hasOutcomeTimes, maxBytes);
        metersDiffer |= hasOutcomeTimes;
    }

    /** Scores each row of a chunk, and learns it now or later unless it is a test row. Fills in the probabilities. */
    void take(Chunk chunk, boolean judged, double[] probabilities) {
        ExampleBatch.Cursor rows = chunk.batch.cursor();
        for (int at = 0; rows.next(row); at++) {
            probabilities[at] = take(chunk, at, judged);
        }
    }

    private double take(Chunk chunk, int at, boolean judged) {
        boolean counted = row.labelled() && (chunk.isTest || model.remember(row.id()));
        repeats += row.labelled() && !counted ? 1 : 0;
        if (delayed != null) {
            // The test comes after every label. One row's time is not trusted beyond that of the next.
            delayed.reach(chunk.isTest ? END_OF_TIME : Math.max(0, Math.min(row.time(), chunk.timeAfter(at))));
        }
        if (counted && judged && !Double.isNaN(row.value()) && model.predictor().values() != null) {
            forecastValue += model.predictor().meanValue(row.features());
            trueValue += row.value();
        }
        double probability = counted && !chunk.isTest ? learn(row, chunk.outcomeTimes[at]) : model.score(row);
        if (counted) {
            (chunk.isTest ? test : training).add(row, row.weight() / sampleRate, probability);
            if (judged) {
                judgement.add(row, row.weight() / sampleRate, probability, chunk.baselines[at], chunk.groups[at]);
            }
        }
        return probability;
    }

    private double learn(Example given, long clickTime) {
        given.setId(0);
        return delayed == null ? model.take(given) : delayed.show(given, clickTime);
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
        return metersDiffer
                ? SummaryView.of(model.status(), training.tally(), training.figures(), regret)
                : SummaryView.of(model, regret);
    }

    Scorecard training() {
        return training;
    }

    Scorecard test() {
        return test;
    }

    Judgement judgement() {
        return judgement;
    }
}
