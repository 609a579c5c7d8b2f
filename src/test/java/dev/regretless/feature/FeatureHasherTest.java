package dev.regretless.feature;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.format.row.Format;
import dev.regretless.model.Model;
import dev.regretless.support.Rows;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeatureHasherTest {
    private static List<String> features(String settings, Format format, String text) {
        var parsed = Rows.settings(settings);
        Features x = Rows.read(parsed, format, text).get(0).features();
        new Crosses(parsed.features().crosses()).append(x);
        return IntStream.range(0, x.size())
                .mapToObj(i -> x.key(i) + ":" + x.tag(i) + "=" + x.value(i))
                .toList();
    }

    private static List<String> value(String kind, String json) {
        return features(
                "{'features':{'fields':{'f':'" + kind + "'}}}",
                Format.JSONL,
                Rows.json("{'label':1,'features':{'f':%s}}", json.replace('\'', '"')));
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '`',
            value = {
                "42, 42.0",
                "42, '42'",
                "42, 4.2e1",
                "10000000, '1.0E7'",
                "0.00001, '1e-05'",
                "0.1235, 0.124",
                "0.1245, 0.124",
                "0, -0.0",
                "true, 'TRUE'",
                "'a', ' a '",
                "null, ''",
                "'a', ['a']"
            })
    void theseAreOneValue(String a, String b) {
        assertThat(value("auto", a)).isEqualTo(value("auto", b));
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '`',
            value = {"10000169349117863715, 10000169349117863716", "'007', 7", "0.124, 0.125", "1, -1", "'a', 'A'"})
    void theseAreTwo(String a, String b) {
        assertThat(value("auto", a)).isNotEqualTo(value("auto", b));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "007",
                "287130e0",
                "1e88c74f",
                "300x250",
                "NA",
                "infinix",
                "1.0e999",
                "a|b",
                "12:30",
                "東京",
                "a\\nb"
            })
    void textIsOneCategory(String text) {
        assertThat(value("auto", "'" + text + "'")).hasSize(1).isEqualTo(value("category", "'" + text + "'"));
    }

    @Test
    void eachKindTreatsANumberInItsOwnWay() {
        assertThat(value("auto", "2.5")).hasSize(2).allMatch(feature -> feature.endsWith("=1.0"));
        assertThat(value("category", "2.5")).singleElement().asString().endsWith("=1.0");
        assertThat(value("numeric", "2.5")).singleElement().asString().endsWith("=2.5");
        assertThat(value("ignore", "2.5")).isEmpty();
    }

    @Test
    void aScaledFieldDoesNotDependOnItsUnit() {
        var scores = Stream.of(1, 1000)
                .map(unit -> Rows.train(
                        new Model(Rows.settings("{'learner':{'type':'ftrl'},'features':{'fields':{'x':'scaled'}}}")),
                        Format.CSV,
                        "y,x\n"
                                + IntStream.range(0, 500)
                                        .mapToObj(i -> i % 7 / 4 + "," + (i % 7 + 50) * unit)
                                        .collect(Collectors.joining("\n"))))
                .toList();
        assertThat(scores.get(0)).containsExactly(scores.get(1), within(1e-9));
        assertThat(scores.get(0)[496]).isGreaterThan(0.9);
    }

    @Test
    void aRepeatedFeatureIsItsSum() {
        assertThat(features("{}", Format.VW, "1 |f a a")).isEqualTo(features("{}", Format.VW, "1 |f a:2"));
        assertThat(value("auto", "['a','a']")).singleElement().asString().endsWith("=2.0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1 |f a b", "1 |f a:2 b:2"})
    void aFieldOfTwoCrossedWithItselfGivesThreeTerms(String line) {
        assertThat(features("{'features':{'crosses':[['f','f']]}}", Format.VW, line))
                .hasSize(2 + 3);
    }
}
