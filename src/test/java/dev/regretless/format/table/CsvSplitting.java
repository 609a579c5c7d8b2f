package dev.regretless.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.regretless.format.text.TextBuffer;
import dev.regretless.support.PublicData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** JMH benchmarks of splitting Criteo's rows into cells, by the product and by FastCSV, in nanoseconds a row. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(10_001)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
@State(Scope.Thread)
public class CsvSplitting {
    private byte[] text;

    @Setup
    public void load() throws IOException {
        text = (String.join("\n", PublicData.lines("streams/criteo-10k.csv.gz")) + "\n").getBytes(UTF_8);
    }

    @Benchmark
    public long scanner() throws IOException {
        var buffer = new TextBuffer(new ByteArrayInputStream(text));
        var scanner = new CsvScanner(buffer, ',');
        var cells = new Cells();
        long count = 0;
        while (buffer.ensure(1)) {
            buffer.passRow(scanner.scan(CsvScanner.Quoting.STRICT, TextBuffer.MAX_ROW_BYTES, cells));
            count += cells.count();
        }
        return count;
    }

    /** Its handler makes no strings, and does not turn the characters back into the bytes that are hashed. */
    @Benchmark
    public long fastCsv() throws IOException {
        var counter = new AbstractBaseCsvCallbackHandler<Integer>() {
            @Override
            protected Integer buildRecord() {
                return getFieldCount();
            }
        };
        try (CsvReader<Integer> rows = CsvReader.builder().build(counter, new ByteArrayInputStream(text))) {
            return rows.stream().mapToLong(cells -> cells).sum();
        }
    }
}
