package dev.regretless.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import blue.strategic.parquet.ParquetWriter;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import dev.regretless.format.json.Json;
import dev.regretless.support.PublicData;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/** KuaiRand's log at any length, in each format. Each pass over it comes later, and has new users. */
final class LongLog {
    static final String LABEL = "click";
    static final String TIME = "time_ms";
    private static final String USER = "user_id";

    /** Time runs so many times as fast as in the log, which keeps ten million rows in the past. */
    private static final int HASTE = 4;

    private final List<String> names;
    private final List<List<String>> records;
    private final long firstTime;
    private final long passMillis;

    LongLog() throws IOException {
        List<List<String>> all =
                CsvReader.builder().ofCsvRecord(String.join("\n", PublicData.lines("streams/kuairand.csv.gz"))).stream()
                        .map(CsvRecord::getFields)
                        .toList();
        names = all.get(0);
        records = all.subList(1, all.size());
        firstTime = timeOf(0);
        passMillis = timeOf(records.size() - 1) - firstTime;
    }

    private long timeOf(int record) {
        return Long.parseLong(records.get(record).get(names.indexOf(TIME)));
    }

    /** Returns a row's cells by name. */
    Map<String, String> row(int number) {
        int pass = number / records.size();
        int record = number % records.size();
        var row = new LinkedHashMap<String, String>();
        names.forEach(name -> row.put(name, records.get(record).get(row.size())));
        row.put(TIME, Long.toString(firstTime + (timeOf(record) - firstTime + pass * passMillis) / HASTE));
        row.put(USER, pass + "u" + row.get(USER));
        return row;
    }

    /** Returns the features of a row, without its label and its time. */
    static Map<String, String> features(Map<String, String> row) {
        var features = new LinkedHashMap<>(row);
        features.keySet().removeAll(List.of(LABEL, TIME));
        return features;
    }

    static boolean isClicked(Map<String, String> row) {
        return row.get(LABEL).equals("1");
    }

    Path csv(Path file, int rows) throws IOException {
        try (CsvWriter out = CsvWriter.builder().build(file, UTF_8)) {
            out.writeRecord(names);
            for (int number = 0; number < rows; number++) {
                out.writeRecord(row(number).values());
            }
        }
        return file;
    }

    static Path gzipped(Path plain) throws IOException {
        Path file = plain.resolveSibling(plain.getFileName() + ".gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            Files.copy(plain, out);
        }
        return file;
    }

    Path jsonLines(Path file, int rows) throws IOException {
        return Workload.write(file, "", rows, number -> Json.write(row(number)));
    }

    Path text(Path file, int rows) throws IOException {
        return Workload.write(file, "", rows, number -> {
            Map<String, String> row = row(number);
            return features(row).entrySet().stream()
                    .map(it -> it.getKey() + "=" + it.getValue())
                    .collect(Collectors.joining(" ", isClicked(row) ? "1 |f " : "-1 |f ", ""));
        });
    }

    Path parquet(Path file, int rows) throws IOException {
        Types.MessageTypeBuilder schema = Types.buildMessage();
        names.forEach(name -> schema.required(PrimitiveTypeName.BINARY)
                .as(LogicalTypeAnnotation.stringType())
                .named(name));
        try (ParquetWriter<Integer> out = ParquetWriter.writeFile(
                schema.named("log"),
                file.toFile(),
                (number, cells) -> row(number).forEach(cells::write))) {
            for (int number = 0; number < rows; number++) {
                out.write(number);
            }
        }
        return file;
    }
}
