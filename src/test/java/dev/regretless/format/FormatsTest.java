package dev.regretless.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Features;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.RowKind;
import dev.regretless.input.InvalidInputException;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest {
    private static final String CLEAN = "click,site,price\n1,news,0.5\n0,café,12\n";

    private static long content(Format format, byte[] bytes) {
        var batch = new ExampleBatch();
        Rows.read(Rows.settings("{}"), format, RowKind.EXAMPLE, bytes).forEach(batch::add);
        return batch.fingerprint();
    }

    private static long content(Format format, String text) {
        return content(format, text.getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFclick,site,price\r\n1,news,0.5\r\n0,café,12",
                "click;site;price\n1;news;0,5\n0;café;12\n",
                "click\tsite\tprice\n1\tnews\t0.5\n0\tcafé\t12\n",
                "click|site|price\n1|news|0.5\n0|café|12\n",
                " Click , SITE ,Price\nYES, news ,0.50\n\n,,\n No ,\"café\", 12.0\n",
                "Clicks, as exported\n\nprice,site,label\n0.5,news,1.0\n12,café,-1\n",
                "click,site,price\n1.000000e+00,news,5.000000e-01\n0E+00,café,1.2E+01\n",
                "Export;;\n;;\nsite;price;y\nnews;0,5;TRUE\ncafé;12;False\n"
            })
    void aTableAsPeopleSaveItReadsAsTheCleanOne(String table) throws IOException {
        assertThat(content(Format.CSV, table)).isEqualTo(content(Format.CSV, CLEAN));
        assertThat(content(Format.CSV, Rows.gzip(table.getBytes(UTF_8)))).isEqualTo(content(Format.CSV, CLEAN));
    }

    @Test
    void jsonAndCsvGiveTheSameRows() {
        assertThat(content(
                        Format.JSONL,
                        Rows.json("{'features':{'price':'0.5','site':'news','x':null},"
                                + "'label':true}\r\n\n{'label':0,'features':{'site':'café','price':12}}")))
                .isEqualTo(content(Format.CSV, CLEAN));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            VW     ~ 0 |f a            ~ -1 |f a
            VW     ~ 1\t|f a           ~ 1 |f a
            VW     ~ 1 1 0 'tag |f a   ~ 1 |f a
            VW     ~ 1 |f:2 a:3        ~ 1 |f a:6
            LIBSVM ~ +1 3:1 7:.5 # why ~ 1 7:0.5 3:1
            """)
    void theseLinesAreTheSame(Format format, String a, String b) {
        assertThat(content(format, "\uFEFF" + a + " \r\n")).isEqualTo(content(format, b));
    }

    @ParameterizedTest
    @ValueSource(strings = {"size:300x250", "t:12:30", "city:nantes", "os:infinix", "a=b"})
    void whatOnlyLooksLikeANumberIsACategoryAndTheRestOfTheLineSurvives(String word) {
        Features x = Rows.read(Rows.settings("{}"), Format.VW, "1 |f " + word + " later")
                .get(0)
                .features();
        assertThat(IntStream.range(0, x.size()).mapToDouble(x::value)).containsExactly(1.0, 1.0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            VW     ~ 1 |f a/1 x |f a          ~ line 2: field 'weight': 'x' at column 3
            VW     ~ 1 -1 |f a                ~ line 1: field 'weight': in '-1' at column 3: must be from 0 to
            VW     ~ 1 |f a:1e20              ~ in 'a:1e20' at column 6: 1.0E20 is past the limit
            VW     ~ 1 1 1e20 |f a            ~ field 'base': in '1e20' at column 5
            LIBSVM ~ 1 3:1e20                 ~ in '3:1e20' at column 3
            VW     ~ 2 |f a                   ~ '2' is not a label
            VW     ~ 1e-01 |f a               ~ '1e-01' is not a label
            VW     ~ 1|f a                    ~ touches the pipe
            LIBSVM ~ 1 3:x                    ~ line 1
            CSV    ~ a,b/1,2                  ~ The columns are 'a', 'b'
            CSV    ~ click,label,b/1,1,2      ~ several columns
            CSV    ~ click,b/1,2//0,2,3       ~ line 4: it has 3 cells
            CSV    ~ click,b/,2               ~ an empty value is not a label
            CSV    ~ click,b/1,"open/0,2      ~ bad CSV
            JSONL  ~ {"label":1,"feature":{}} ~ the nearest is 'features'
            JSONL  ~ {"features":{}}          ~ field 'label': is missing
            JSONL  ~ {"label":1,"features":{"a":{"b":[["c"]]}}} ~ field 'a.b'
            JSONL  ~ {"label":1,"features":{"a":[[1]]}} ~ field 'a'
            """)
    void badInputIsRefusedWithItsCauseAndLine(Format format, String lines, String message) {
        assertThatThrownBy(() -> content(format, lines.replace('/', '\n')))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "PARQUET")
    void otherEncodingsAreRefusedAsSuch(Format format) {
        assertThatThrownBy(() -> content(format, "y,café\n1,2".getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContaining("not UTF-8");
        assertThatThrownBy(() -> content(format, "y,cafe\n1,2".getBytes(StandardCharsets.UTF_16LE)))
                .hasMessageContaining("UTF-16");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '~',
            quoteCharacter = '`',
            value = {
                "1 |f a ~ VW",
                "|f a ~ VW",
                "{\"label\":1} ~ JSONL",
                "+1 3:1 ~ LIBSVM",
                "click|site ~ CSV",
                "1|a|b ~ CSV",
                "click,site ~ CSV"
            })
    void aPipesFormatIsToldByItsFirstLine(String line, Format format) throws IOException {
        assertThat(RowFiles.open("-", new ByteArrayInputStream(line.getBytes(UTF_8)), null, UTF_8)
                        .format())
                .isEqualTo(format);
    }

    @ParameterizedTest
    @ValueSource(strings = {"x:inf", ":1e999", "x:high"})
    void aNumericNamespaceRefusesWhatIsNoFiniteNumber(String word) {
        var settings = Rows.settings("{'features':{'fields':{'price':'numeric'}}}");
        assertThatThrownBy(() -> Rows.read(settings, Format.VW, "1 |price " + word))
                .hasMessageContaining("field 'price': '" + word + "' at column 10");
    }
}
