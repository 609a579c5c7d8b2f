package dev.regretless.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.InputLimits;
import dev.regretless.format.RowFiles;
import dev.regretless.format.row.FileRows;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.learn.Learner;
import dev.regretless.model.Model;
import dev.regretless.predict.ModelSettings;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Slots;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What each stage from bytes to a learned row costs on one thread, once it is compiled. */
record Stages(Workload rows, Figures figures) {
    private static final int PASSES = 12;
    private static final int WARM_PASSES = 30;

    private interface Pass {
        void run() throws IOException;
    }

    void run() throws IOException {
        byte[] text = String.join("\n", rows.vw).getBytes(UTF_8);
        byte[] table = String.join("\n", rows.csv).getBytes(UTF_8);
        byte[] json = IntStream.range(0, rows.vw.size())
                .mapToObj(rows::example)
                .collect(Collectors.joining("\n"))
                .getBytes(UTF_8);
        List<Example> fromText = read(Format.VW, text);
        List<Example> fromTable = read(Format.CSV, table);
        read(Format.JSONL, json);
        learn("ftrl", fromText);
        learn("ons", fromTable);
        learn("auto", fromTable);
    }

    private List<Example> read(Format format, byte[] bytes) throws IOException {
        var hasher = new FeatureHasher(ModelSettings.parse(Map.of()).features(), InputLimits.DEFAULT);
        var row = new Example();
        time(format + ": reading and hashing", () -> {
            FileRows file = RowFiles.reader(format, new ByteArrayInputStream(bytes), hasher, ReadOptions.DEFAULT);
            do {
                row.clear();
            } while (file.next(row));
        });
        var all = new ArrayList<Example>();
        FileRows file = RowFiles.reader(format, new ByteArrayInputStream(bytes), hasher, ReadOptions.DEFAULT);
        for (var next = new Example(); file.next(next); next = new Example()) {
            all.add(next);
        }
        ExampleBatch unsorted = blockOf(all);
        time(format + ": copying and sorting", () -> {
            unsorted.forEach(row, each -> hasher.finish(each.features(), false));
        });
        all.forEach(each -> hasher.finish(each.features(), false));
        return all;
    }

    private void learn(String type, List<Example> examples) throws IOException {
        ModelSettings settings = ModelSettings.parse(Map.of("learner", Map.of("type", type)));
        ExampleBatch block = blockOf(examples);
        Learner learner = settings.learner().create(true, settings.memoryBytes());
        var table = new FeatureTable(learner.tables().get(0).width(), settings.memoryBytes());
        var slots = new Slots();
        var model = new Model(settings);
        time(type + ": the table alone", block, row -> table.claim(row.features(), slots));
        time(type + ": the table and the learner", block, row -> learner.learn(row.features(), row.click(), 1));
        time(type + ": those, the meters and the regret window", block, model::take);
    }

    private static ExampleBatch blockOf(List<Example> examples) {
        var block = new ExampleBatch();
        examples.forEach(block::add);
        return block;
    }

    private void time(String stage, ExampleBatch block, Consumer<Example> action) throws IOException {
        var row = new Example();
        time(stage, () -> block.forEach(row, action));
    }

    private void time(String stage, Pass pass) throws IOException {
        for (int warm = 0; warm < WARM_PASSES; warm++) {
            pass.run();
        }
        for (int round = 0; round < Benchmark.ROUNDS; round++) {
            long began = System.nanoTime();
            for (int timed = 0; timed < PASSES; timed++) {
                pass.run();
            }
            figures.add(stage + ", ns a row", (double) (System.nanoTime() - began) / PASSES / rows.vw.size());
        }
    }
}
