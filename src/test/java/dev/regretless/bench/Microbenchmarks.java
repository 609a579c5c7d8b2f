package dev.regretless.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.InputLimits;
import dev.regretless.format.RowFiles;
import dev.regretless.format.audit.ValidatingRowReader;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.learn.Learner;
import dev.regretless.support.Rows;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Slots;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** JMH benchmarks of parsing, the table and each learner, in nanoseconds a row. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Microbenchmarks.ROWS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
public class Microbenchmarks {
    static final int ROWS = 10_000;

    /** Criteo's rows as bytes. */
    @State(Scope.Thread)
    public static class Bytes {
        @Param({"CSV", "JSONL", "VW", "LIBSVM"})
        public Format format;

        private final FeatureHasher hasher =
                new FeatureHasher(Rows.settings("{}").features(), InputLimits.DEFAULT);
        private byte[] text;

        @Setup
        public void load() throws IOException {
            var rows = new Workload();
            Stream<String> lines = switch (format) {
                case CSV -> rows.csv.stream();
                case PARQUET -> throw new IllegalArgumentException("it is not text");
                case VW -> rows.vw.stream();
                case JSONL -> IntStream.range(0, ROWS).mapToObj(rows::example);
                case LIBSVM ->
                    rows.vw.stream().map(line -> line.replace(" |f", "").replaceAll("[IC](\\d+)=\\S+", "$1:1"));
            };
            text = lines.collect(Collectors.joining("\n")).getBytes(UTF_8);
        }
    }

    /** A learner that has seen Criteo's rows, with all 39 fields. */
    @State(Scope.Thread)
    public static class Trained {
        @Param({"auto", "ftrl", "bayes", "ons", "ftal", "aioli", "ogd", "ftrl-1d"})
        public String type;

        private List<Example> rows;
        private Learner learner;

        @Setup
        public void train() throws IOException {
            rows = type.equals("ftrl-1d")
                    ? Rows.read(Rows.settings("{}"), Format.LIBSVM, "1 1:1\n0 1:1\n".repeat(ROWS / 2))
                    : Rows.read(Rows.settings("{}"), Format.CSV, String.join("\n", new Workload().csv));
            learner = Rows.settings("{'learner':{'type':'%s'}}", type).learner().create(true, 1 << 28);
            rows.forEach(row -> learner.learn(row.features(), row.click(), 1));
        }
    }

    /** A table that fits the cache, or does not. */
    @State(Scope.Thread)
    public static class Table {
        @Param({"10000", "10000000"})
        public int features;

        private final FeatureTable table = new FeatureTable(2, 1 << 30);
        private final Features row = new Features();
        private final Slots slots = new Slots();
        private int next;

        @Setup
        public void fill() {
            IntStream.rangeClosed(0, features / 34).forEach(i -> table.claim(nextRow(), slots));
        }

        Features nextRow() {
            row.clear();
            for (int i = 0; i < 34; i++) {
                next = next + 1 == features ? 0 : next + 1;
                row.add(Hashes.pair(0, next), 0, 1);
            }
            return row;
        }
    }

    @Benchmark
    public long parse(Bytes state) throws IOException {
        var rowReader = new ValidatingRowReader(
                RowFiles.reader(state.format, new ByteArrayInputStream(state.text), state.hasher, ReadOptions.DEFAULT),
                state.hasher,
                any -> {},
                0);
        long clicks = 0;
        for (var row = new Example(); rowReader.next(row); ) {
            clicks += row.click() ? 1 : 0;
        }
        return clicks;
    }

    @Benchmark
    public double learn(Trained state) {
        return state.rows.stream()
                .mapToDouble(row -> state.learner.learn(row.features(), row.click(), 1))
                .sum();
    }

    @Benchmark
    public double predict(Trained state) {
        return state.rows.stream()
                .mapToDouble(row -> state.learner.logit(row.features()))
                .sum();
    }

    @Benchmark
    public void claim(Table state) {
        IntStream.range(0, ROWS).forEach(i -> state.table.claim(state.nextRow(), state.slots));
    }
}
