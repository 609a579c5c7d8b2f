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
import dev.regretless.model.Model;
import dev.regretless.model.RowObserver;
import dev.regretless.predict.ModelSettings;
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
        addReading(Format.JSONL, json);
        addLearning("ftrl", fromText);
        addLearning("ons", fromTable);
        addLearning("auto", fromTable);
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
        ModelSettings settings = ModelSettings.parse(Map.of("learner", Map.of("type", type)));
        Learner learner = settings.learner().create(true, settings.memoryBytes());
        var table = new FeatureTable(learner.tables().get(0).width(), settings.memoryBytes());
        var slots = new Slots();
        var model = new Model(settings);
        var block = new ExampleBlock(32);
        var row = new Example();
        rungs.put(type + ": unpacking", () -> batch.forEach(row, it -> {}));
        rungs.put(type + ": and the table", () -> batch.forEach(row, it -> table.claim(it.features(), slots)));
        rungs.put(
                type + ": and the learner",
                () -> batch.forEach(row, it -> learner.learn(it.features(), it.click(), 1)));
        rungs.put(type + ": and the meters and the regret window", () -> {
            for (ExampleBatch.Cursor cursor = batch.cursor(); cursor.next(block); ) {
                model.take(block, RowObserver.NONE);
            }
        });
    }
}
