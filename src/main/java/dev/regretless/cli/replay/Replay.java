package dev.regretless.cli.replay;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Features;
import dev.regretless.format.FileRows;
import dev.regretless.measure.Regret;
import dev.regretless.model.Model;
import dev.regretless.model.Summary;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs models over files in this process. One thread reads and hashes while another learns. */
public final class Replay {
    private static final int BATCH_BYTES = 1 << 17;
    private static final int BATCHES = 8;
    private static final int SAMPLE_ROWS = 2000;
    private static final Duration SOLVE_TIME = Duration.ofSeconds(30);

    private static final ExampleBatch END = new ExampleBatch(0);

    private final List<ModelSettings> settings;
    private final List<LearnerRun> runs;
    private final boolean sampling;
    private final ArrayDeque<Features> sample = new ArrayDeque<>();
    private final BlockingQueue<ExampleBatch> blank = new ArrayBlockingQueue<>(BATCHES);
    private final BlockingQueue<ExampleBatch> filled = new ArrayBlockingQueue<>(BATCHES + 1);
    private final Example copy = new Example();

    /** With {@code sampling}, some of the latest rows are kept with their names, to be explained. */
    public Replay(List<ModelSettings> settings, boolean sampling) {
        this.settings = settings;
        this.runs = settings.stream().map(LearnerRun::new).toList();
        this.sampling = sampling;
        if (settings.stream().mapToDouble(ModelSettings::memoryBytes).sum()
                < Runtime.getRuntime().maxMemory() / 2.0) {
            runs.forEach(run -> run.model().growFast());
        }
        Stream.generate(() -> new ExampleBatch(BATCH_BYTES)).limit(BATCHES).forEach(blank::add);
    }

    public List<LearnerRun> runs() {
        return runs;
    }

    /** Writes a line to {@code predictions} for each row, with each learner's probability. */
    public void run(RowSource source, @Nullable Writer predictions) throws IOException, InterruptedException {
        var reading = new FutureTask<>(() -> {
            var filler = new Filler(blank.take());
            try {
                source.read(settings, filler);
                return filler;
            } finally {
                filled.add(filler.batch);
                filled.add(END);
            }
        });
        var reader = new Thread(reading, "reader");
        reader.setDaemon(true);
        reader.start();
        try {
            learnAll(predictions);
            reading.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw new IllegalStateException(e.getCause());
        } finally {
            reading.cancel(true);
        }
        runs.forEach(run -> run.model().nameFields(source.fieldNames()));
        runs.forEach(LearnerRun::mark);
    }

    private void learnAll(@Nullable Writer predictions) throws IOException, InterruptedException {
        var row = new Example();
        for (ExampleBatch batch = filled.take(); batch != END; batch = filled.take()) {
            for (ExampleBatch.Cursor rows = batch.cursor(); rows.next(row); ) {
                learn(row, predictions);
            }
            blank.add(batch);
        }
    }

    private void learn(Example row, @Nullable Writer predictions) throws IOException {
        for (int t = 0; t < runs.size(); t++) {
            boolean last = t == runs.size() - 1;
            double probability = runs.get(t).take(last ? row : copy.set(row));
            if (predictions != null) {
                predictions.append(Double.toString(probability)).append(last ? '\n' : ' ');
            }
        }
    }

    /** Returns each learner's summary, including the regret over its last window. */
    public List<Outcome> outcomes() {
        return runs.stream()
                .map(run -> {
                    long deadline = System.nanoTime() + SOLVE_TIME.toNanos();
                    Regret regret = run.model().regretProblem().solve(() -> deadline - System.nanoTime() > 0);
                    return new Outcome(run.learner(), Summary.of(run.model(), regret), influence(run.model()));
                })
                .toList();
    }

    /** For each field, the standard deviation of its share of the logit over the sample. */
    private Map<String, Double> influence(Model model) {
        var moments = new TreeMap<String, double[]>();
        var row = new Features();
        for (Features kept : sample) {
            row.set(kept);
            model.predictor().explain(row).contributions().stream()
                    .collect(
                            Collectors.toMap(Predictor.Contribution::field, Predictor.Contribution::share, Double::sum))
                    .forEach((field, share) -> {
                        double[] sums = moments.computeIfAbsent(field, first -> new double[2]);
                        sums[0] += share / sample.size();
                        sums[1] += share * share / sample.size();
                    });
        }
        var deviations = new TreeMap<String, Double>();
        moments.forEach((field, sums) -> deviations.put(field, Math.sqrt(Math.max(0, sums[1] - sums[0] * sums[0]))));
        return deviations;
    }

    private final class Filler implements RowSource.Sink {
        private static final int SAMPLE_EVERY = 8;

        private final Example plain = new Example();
        private final Example named = new Example();
        private ExampleBatch batch;
        private long rows;

        Filler(ExampleBatch first) {
            this.batch = first;
        }

        @Override
        public Example blank() {
            if (sampling && rows % SAMPLE_EVERY == 0) {
                named.features().keepNames();
                return named;
            }
            return plain;
        }

        @Override
        public void accept(Example row, FileRows from) throws InterruptedException {
            if (row.features().names() != null) {
                sample.addLast(sample.size() == SAMPLE_ROWS ? sample.removeFirst() : new Features());
                sample.getLast().set(row.features());
            }
            if (!batch.hasRoomFor(row)) {
                ExampleBatch next = blank.take();
                filled.add(batch);
                batch = next;
                batch.clear();
            }
            batch.add(row);
            rows++;
        }
    }
}
