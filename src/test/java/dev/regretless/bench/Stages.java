package dev.regretless.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.ExampleBlock;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.InputLimits;
import dev.regretless.format.RowFiles;
import dev.regretless.format.row.FileRows;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.learn.Learner;
import dev.regretless.measure.Score;
import dev.regretless.measure.ScoreHistogram;
import dev.regretless.measure.Tally;
import dev.regretless.measure.regret.RegretMeter;
import dev.regretless.model.Model;
import dev.regretless.model.RowObserver;
import dev.regretless.predict.ModelSettings;
import dev.regretless.support.Rows;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Slots;
import java.io.ByteArrayInputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The ladder from the floor to the product: what a row costs on one thread, once the code is compiled, as one duty
 * after another is added. All rungs take turns in each round, so that they meet the same noise.
 */
final class Stages {
    private static final int PASSES = 8;
    private static final int WARM_PASSES = 30;
    private static final int FLOOR_BLOCKS = 32;

    private final Workload rows;
    private final Figures figures;
    private final Map<String, Pass> rungs = new LinkedHashMap<>();

    private interface Pass {
        void run() throws Exception;
    }

    Stages(Workload rows, Figures figures) {
        this.rows = rows;
        this.figures = figures;
    }

    void run() throws Exception {
        byte[] text = (String.join("\n", rows.vw) + "\n").getBytes(UTF_8);
        byte[] json = IntStream.range(0, rows.vw.size())
                .mapToObj(rows::example)
                .collect(Collectors.joining("\n"))
                .getBytes(UTF_8);
        addFloor(text);
        ExampleBatch fromText = addReading(Format.VW, text);
        ExampleBatch fromTable =
                addReading(Format.CSV, String.join("\n", rows.csv).getBytes(UTF_8));
        ExampleBatch fromEvents = addReading(Format.JSONL, json);
        addLearning("ftrl", fromText);
        addLearning("ons", fromTable);
        addLearning("auto", fromTable);
        addImpressions(fromEvents);
        for (int round = -1; round < Benchmark.ROUNDS; round++) {
            for (Map.Entry<String, Pass> rung : rungs.entrySet()) {
                long began = System.nanoTime();
                for (int pass = 0; pass < (round < 0 ? WARM_PASSES : PASSES); pass++) {
                    rung.getValue().run();
                }
                if (round >= 0) {
                    figures.add(
                            rung.getKey() + ", ns a row",
                            (double) (System.nanoTime() - began) / PASSES / rows.vw.size());
                }
            }
        }
    }

    private void addFloor(byte[] text) {
        var floor = new ReplayFloor();
        var blank = new LinkedBlockingQueue<ReplayFloor.Block>();
        var filled = new LinkedBlockingQueue<ReplayFloor.Block>();
        Stream.generate(ReplayFloor.Block::new).limit(FLOOR_BLOCKS).forEach(blank::add);
        rungs.put("the floor: reading and hashing", () -> {
            filled.drainTo(blank);
            ReplayFloor.read(new ByteArrayInputStream(text), blank, filled);
        });
        rungs.put("the floor: learning", () -> filled.forEach(floor::learn));
    }

    private ExampleBatch addReading(Format format, byte[] bytes) {
        var hasher = new FeatureHasher(ModelSettings.parse(Map.of()).features(), InputLimits.DEFAULT);
        var batch = new ExampleBatch();
        rungs.put(format + ": reading, checking and hashing", reading(format, bytes, hasher, row -> {}));
        rungs.put(
                format + ": and sorting", reading(format, bytes, hasher, row -> hasher.finish(row.features(), false)));
        Pass packing = reading(format, bytes, hasher, row -> {
            hasher.finish(row.features(), false);
            batch.add(row);
        });
        rungs.put(format + ": and packing", () -> {
            batch.clear();
            packing.run();
        });
        return batch;
    }

    private static Pass reading(Format format, byte[] bytes, FeatureHasher hasher, Consumer<Example> then) {
        var row = new Example();
        return () -> {
            FileRows file = RowFiles.reader(format, new ByteArrayInputStream(bytes), hasher, ReadOptions.DEFAULT);
            for (row.clear(); file.next(row); row.clear()) {
                then.accept(row);
            }
        };
    }

    private void addLearning(String type, ExampleBatch batch) {
        ModelSettings settings = Rows.settings("{'learner':{'type':'%s'}}", type);
        var table = new FeatureTable(learner(settings).tables().get(0).width(), settings.memoryBytes());
        var slots = new Slots();
        var row = new Example();
        rungs.put(type + ": unpacking", () -> batch.forEach(row, it -> {}));
        rungs.put(type + ": and the table", () -> batch.forEach(row, it -> table.claim(it.features(), slots)));
        Learner bare = learner(settings);
        rungs.put(type + ": and the learner", () -> batch.forEach(row, it -> bare.learn(it.features(), it.click(), 1)));
        rungs.put(type + ": and the meters", metering(learner(settings), batch, false));
        rungs.put(type + ": and regret", metering(learner(settings), batch, true));
        rungs.put(type + ": and the rest of the model", taking(new Model(settings), batch, false));
    }

    private static Learner learner(ModelSettings settings) {
        return settings.learner().create(true, settings.memoryBytes());
    }

    private static Pass metering(Learner learner, ExampleBatch batch, boolean withRegret) {
        var tally = new Tally();
        var scores = new ScoreHistogram();
        var regret = new RegretMeter(learner, Rows.settings("{}").regretWindow());
        return () -> batch.forEach(new Example(), row -> {
            Score score = Score.of(learner.learn(row.features(), row.click(), 1));
            tally.add(row, 1, score);
            scores.add(row, 1, score.logit());
            if (withRegret) {
                regret.add(row.features(), score, row.click(), 1, 1);
            }
        });
    }

    private static Pass taking(Model model, ExampleBatch batch, boolean scoredFirst) {
        var block = new ExampleBlock(32);
        return () -> {
            for (ExampleBatch.Cursor cursor = batch.cursor(); cursor.next(block); ) {
                for (int row = 0; scoredFirst && row < block.size(); row++) {
                    model.score(block.get(row));
                }
                model.take(block, RowObserver.NONE);
            }
        };
    }

    private void addImpressions(ExampleBatch batch) {
        rungs.put("impressions: as labelled examples", taking(new Model(Rows.settings("{}")), batch, false));
        rungs.put("impressions: and scoring on arrival", taking(new Model(Rows.settings("{}")), batch, true));
        rungs.put("impressions: and the join and recency", new JoinedRows(batch, 1, 1)::send);
        rungs.put("impressions: the same, downsampled", new JoinedRows(batch, 0.1, FeedSpeed.THINNED)::send);
    }
}
