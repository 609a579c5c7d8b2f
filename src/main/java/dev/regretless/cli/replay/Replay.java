package dev.regretless.cli.replay;

import dev.regretless.feature.Features;
import dev.regretless.feature.RowVariants;
import dev.regretless.input.UserText;
import dev.regretless.measure.regret.Regret;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.ServingState;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs models over files in this process. One thread reads and hashes while another learns. */
public final class Replay {
    private static final Duration SOLVE_TIME = Duration.ofSeconds(30);

    private final Plan plan;
    private final List<LearnerRun> runs;
    private final RowSource source;
    private final ChunkReader reader;

    /** For each run, what it gave each row of the present chunk. */
    private final double[][] probabilities;

    /** Prints each warning to {@code messages}. */
    public Replay(Plan plan, FileOptions reading, List<LearnerRun> runs, PrintWriter messages) {
        this.plan = plan;
        this.runs = runs;
        this.probabilities = new double[runs.size()][Chunk.MAX_ROWS];
        List<ModelSettings> settings =
                runs.stream().map(run -> run.model().status().settings()).toList();
        this.source = new RowSource(reading, settings, messages);
        this.reader = new ChunkReader(plan, source);
        if (settings.stream().mapToDouble(ModelSettings::memoryBytes).sum()
                < Runtime.getRuntime().maxMemory() / 2.0) {
            runs.forEach(run -> run.model().growFast());
        }
        Optional.ofNullable(plan.choices()).ifPresent(it -> runs.forEach(run -> run.judgeChoicesOf(it.action())));
        Optional.ofNullable(plan.delay())
                .ifPresent(delay -> runs.forEach(run -> run.delayLabels(
                        delay,
                        reading.outcomes().time() != null,
                        Runtime.getRuntime().maxMemory() / 3 / runs.size())));
    }

    Plan plan() {
        return plan;
    }

    List<LearnerRun> runs() {
        return runs;
    }

    List<String> warnings() {
        return source.warnings();
    }

    /** Writes a line to {@code predictions} for each judged row, with each learner's probability. */
    public void run(@Nullable Writer predictions) throws IOException, InterruptedException {
        ServingState first = runs.get(0).model().servingState();
        var reading = new FutureTask<>(() -> {
            reader.read(field -> first.version() > 0 && first.hasLearned(field));
            return true;
        });
        var thread = new Thread(reading, "reader");
        thread.setDaemon(true);
        thread.start();
        try {
            for (Chunk chunk = reader.next(); chunk != null; chunk = reader.next()) {
                take(chunk, chunk.isTest == plan.hasTest() ? predictions : null);
                reader.recycle(chunk);
            }
            reading.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw new IllegalStateException(e.getCause());
        } finally {
            reading.cancel(true);
        }
        runs.forEach(run -> run.finish(source.fieldNames()));
        warn(predictions != null);
    }

    private void take(Chunk chunk, @Nullable Writer predictions) throws IOException {
        boolean judged = chunk.isTest == plan.hasTest()
                && (plan.baseline() != null
                        || plan.by() != null
                        || plan.choices() != null
                        || source.reading().outcomes().value() != null);
        for (int r = 0; r < runs.size(); r++) {
            runs.get(r)
                    .take(
                            chunk,
                            judged,
                            probabilities[r],
                            r > 0 && chunk.isTest == plan.hasTest() ? probabilities[0] : null);
        }
        if (predictions != null) {
            write(chunk, predictions);
        }
    }

    private void write(Chunk chunk, Writer predictions) throws IOException {
        for (int at = 0; at <= chunk.rows.size(); at++) {
            for (long gap = 0; plan.align() && gap < chunk.gaps[at]; gap++) {
                predictions.append('\n');
            }
            for (int r = 0; at < chunk.rows.size() && r < runs.size(); r++) {
                predictions.append(Double.toString(probabilities[r][at])).append(r == runs.size() - 1 ? '\n' : ' ');
            }
        }
    }

    private void warn(boolean wrotePredictions) {
        LearnerRun run = runs.get(0);
        if (run.repeats() > 0) {
            source.warn(run.repeats()
                    + " rows were dropped, because their id had come before. An id names one event;"
                    + " if its column is a user or an ad, leave --id out");
        }
        if (wrotePredictions && !plan.align() && reader.isMisaligned()) {
            source.warn("blank or skipped rows have no prediction, so the lines do not match the rows; use --align");
        }
        if (plan.hasTest() && !plan.noLabel() && run.test().tally().exampleCount() == 0) {
            source.warn("the test rows have no labels, so they were scored and not judged");
        }
        if (plan.by() != null
                && run.judgement().groups().stream()
                        .allMatch(group -> group.value().isEmpty())) {
            source.warn(
                    "no labelled row has a value in " + UserText.quote(plan.by()) + " to break the figures down by");
        }
        long missing = run.judgement().baseline().missing();
        if (plan.baseline() != null && missing > 0) {
            source.warn(missing + " rows have no probability in " + UserText.quote(plan.baseline())
                    + ", and are left out of the comparison with it");
        }
    }

    /** Returns each learner's figures, including the regret over its last window. */
    public List<Outcome> outcomes() {
        return runs.stream().map(this::outcome).toList();
    }

    private Outcome outcome(LearnerRun run) {
        long deadline = System.nanoTime() + SOLVE_TIME.toNanos();
        Regret regret = run.model().regretProblem().solve(() -> deadline - System.nanoTime() > 0);
        Scorecard warm = run.warm();
        Duration delay = plan.delay();
        return new Outcome(
                run.name(),
                new Outcome.Result(
                        run.summary(regret),
                        delay == null ? 0 : (double) delay.toMillis() / 1000,
                        warm == null ? null : warm.figures(),
                        run.equals(runs.get(0)) ? null : run.againstFirst(),
                        run.valueCalibration(),
                        run.offPolicy(),
                        plan.hasTest() ? run.test().figures() : null,
                        plan.baseline() == null ? null : run.judgement().baseline(),
                        plan.by() == null
                                ? null
                                : new Outcome.Breakdown(
                                        plan.by(), run.judgement().groups())),
                influence(run.model().predictor()));
    }

    /** For each field, the standard deviation of its share of the logit over the sample. */
    private Map<String, Double> influence(Predictor predictor) {
        var moments = new TreeMap<String, double[]>();
        var variants = new RowVariants(predictor.settings().features());
        int size = reader.sample().size();
        for (Features kept : reader.sample()) {
            predictor.explain(variants.select(kept, new Features())).contributions().stream()
                    .collect(
                            Collectors.toMap(Predictor.Contribution::field, Predictor.Contribution::share, Double::sum))
                    .forEach((field, share) -> {
                        double[] sums = moments.computeIfAbsent(field, first -> new double[2]);
                        sums[0] += share / size;
                        sums[1] += share * share / size;
                    });
        }
        var deviations = new TreeMap<String, Double>();
        moments.forEach((field, sums) -> deviations.put(field, Math.sqrt(Math.max(0, sums[1] - sums[0] * sums[0]))));
        return deviations;
    }
}
