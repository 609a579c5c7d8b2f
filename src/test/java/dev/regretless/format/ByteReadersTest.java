package dev.regretless.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.format.json.Json;
import dev.regretless.format.row.Format;
import dev.regretless.support.Rows;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The readers that work on bytes, against Jackson's own path and against rows that are written out in another format.
 */
class ByteReadersTest {
    private static final List<String> TEXTS = List.of(
            "",
            "news",
            "07",
            "7",
            "12345678",
            "123456789012345",
            "1234567890123456",
            "1e5",
            "-0.50",
            "TRUE",
            "null",
            " padded ",
            "05db9164",
            "a value of more than sixteen bytes",
            "Köln",
            "a,b",
            "say \"hi\"",
            "two\nlines");

    private static final List<String> NUMBERS =
            List.of("0", "-0", "7", "-12", "0.50", "1e3", "2.5E-1", "123456789012345678");

    private static <T> T any(List<T> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> jsonRows(Stream<String> features) {
        return Rows.hashed(
                "{}",
                Format.JSONL,
                features.map(members -> "{\"features\":{" + members + "},\"label\":1,\"weight\":1.0000000000}")
                        .collect(Collectors.joining("\n")));
    }

    /** A tab before the colon sends a member through Jackson's tokens. */
    @ParameterizedTest
    @ValueSource(strings = {":", ": "})
    void plainMembersHashAsThoseThatJacksonReads(String colon) {
        var random = new SplittableRandom(1);
        List<String> names =
                List.of("a", "site", "exactly_15_byte", "exactly_16_bytes", "exactly_16_bytez", "größe", "");
        List<String> rows = IntStream.range(0, 2000)
                .mapToObj(row -> IntStream.range(0, 6)
                        .mapToObj(member -> Json.write(any(names, random)) + "⊨"
                                + (random.nextBoolean() ? Json.write(any(TEXTS, random)) : any(NUMBERS, random)))
                        .collect(Collectors.joining(any(List.of(",", ", "), random))))
                .toList();
        assertThat(jsonRows(rows.stream().map(row -> row.replace("⊨", colon))))
                .doesNotHaveDuplicates()
                .isEqualTo(jsonRows(rows.stream().map(row -> row.replace("⊨", "\t:"))));
    }

    /** Most rows have the names of the one before, and the others fewer, more or different ones. */
    @Test
    void flatRowsHashAsTheirEventsHoweverTheirNamesChange() {
        var random = new SplittableRandom(3);
        List<List<String>> layouts = List.of(
                List.of("a", "b", "c"), List.of("a", "b"), List.of("a", "c", "b"), List.of("a", "größe", "c", "d"));
        var rows = new ArrayList<String>();
        List<String> names = layouts.get(0);
        for (int row = 0; row < 2000; row++) {
            rows.add(names.stream()
                    .map(name -> Json.write(name)
                            + any(List.of(":", ":", "\t:"), random)
                            + (random.nextBoolean() ? Json.write(any(TEXTS, random)) : any(NUMBERS, random)))
                    .collect(Collectors.joining(",")));
            names = random.nextInt(4) == 0 ? any(layouts, random) : names;
        }
        String flat = rows.stream().map(row -> "{\"label\":1," + row + "}").collect(Collectors.joining("\n"));
        assertThat(Rows.hashed("{}", Format.JSONL, flat)).isEqualTo(jsonRows(rows.stream()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'a':01",
                "'a':1.",
                "'a':-",
                "'a':.5",
                "'a':1,",
                ",'a':1",
                "'a':1 'b':2",
                "'a':'x''b':2",
                "'a':'\t'"
            })
    void aMistakeAmongPlainMembersIsRefused(String members) {
        assertThatThrownBy(() -> jsonRows(Stream.of(Rows.json(members)))).hasMessageContaining("bad JSON");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void aTablesRowsAreTheSameWhereverTheBufferEnds(String lineBreak) {
        var random = new SplittableRandom(2);
        var table = new StringBuilder("click,a,b,c");
        var features = new ArrayList<String>();
        for (int row = 0; row < 30_000; row++) {
            table.append(lineBreak).append(1);
            var members = new StringJoiner(",");
            for (String name : List.of("a", "b", "c")) {
                // Spaces around a value are ignored, so these make a row that outgrows the buffer.
                String value = any(TEXTS, random) + (random.nextInt(30_000) == 0 ? " ".repeat(300_000) : "");
                boolean quoted = random.nextBoolean() || value.matches("(?s).*[,\"\n].*");
                table.append(',').append(quoted ? '"' + value.replace("\"", "\"\"") + '"' : value);
                members.add(Json.write(name) + ":" + Json.write(value));
            }
            features.add(members.toString());
        }
        assertThat(Rows.hashed("{}", Format.CSV, table.toString())).isEqualTo(jsonRows(features.stream()));
    }

    @Test
    void aRowThatIsRepairedMustStillBeUtf8() {
        String table =
                "click\ta\tb\n" + "1\tx\ty\n".repeat(20_000) + "1\t\"Hi\" there, to everyone who lives in\tKöln\n";
        assertThat(Rows.hashed("{}", Format.CSV, table)).hasSize(20_001);
        assertThatThrownBy(() -> Rows.hashed("{}", Format.CSV, table.getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContaining("not UTF-8");
    }
}
