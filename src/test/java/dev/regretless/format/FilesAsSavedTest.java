package dev.regretless.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureName;
import dev.regretless.feature.Features;
import dev.regretless.feature.InputLimits;
import dev.regretless.format.request.Auction;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.format.row.Format;
import dev.regretless.model.Model;
import dev.regretless.predict.ModelSettings;
import dev.regretless.support.Rows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each file is as some program saves it, and must give the rows of a clean one. */
class FilesAsSavedTest {
    private static final String TABLE = "click,site\n" + "1,news\n0,sport\n".repeat(500);

    private static String text(String escaped) {
        return escaped.replace("⏎", "\n").replace("→", "\t");
    }

    private static List<String> json(String settings, String... features) {
        return Rows.hashed(
                settings,
                Format.JSONL,
                Stream.of(features)
                        .map(one -> "{\"label\":1,\"features\":{" + one + "}}")
                        .collect(Collectors.joining("\n")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            click→a→b⏎1→"best→x⏎1→mid→y⏎1→27"→z ~ click,a,b⏎1,\"""best",x⏎1,mid,y⏎1,"27\""",z
            click→a→b⏎1→"Hi" there→"x"⏎1→y→"open ~ click,a,b⏎1,\"""Hi"" there",x⏎1,y,\"""open"
            click,a,b⏎1,"best,x⏎1,27",y ~ click;a;b⏎1;\"""best";x⏎1;27";y
            click→a→b⏎1→"two⏎lines"→"a→""b\"""⏎1→x→"c⏎d" ~ click,a,b⏎1,"two⏎lines","a→""b\"""⏎1,x,"c⏎d"
            click,a,b⏎1,x,"Main St⏎Flat 2,Leeds,UK" ~ click;a;b⏎1;x;"Main St⏎Flat 2,Leeds,UK"
            click,a,b⏎1,"a \\"b\\", c",x⏎1,"27\\"",y⏎1,"C:\\",z ~ click;a;b⏎1;a "b", c;x⏎1;27";y⏎1;C:\\;z
            click,a⏎1,"A deal?⏎No, thanks"⏎0,x ~ click;a⏎1;"A deal?⏎No, thanks"⏎0;x
            a,click⏎x,Y⏎x,n⏎x,T⏎x,f⏎x,on⏎x,FALSCH ~ a,click⏎x,1⏎x,0⏎x,1⏎x,0⏎x,1⏎x,0
            click,a,b⏎1,NULL,\\N⏎1, NaN ,#N/A ~ click,a,b⏎1,,⏎1,,
            click,a⏎1,Orle\u0301ans⏎1,\u00a0Orléans\u200b ~ click,a⏎1,Orléans⏎1,Orléans
            """)
    void aTableGivesTheRowsOfItsCleanForm(String saved, String clean) {
        assertThat(Rows.hashed("{}", Format.CSV, text(saved))).isEqualTo(Rows.hashed("{}", Format.CSV, text(clean)));
    }

    @Test
    void aStrayQuoteFarIntoAFileLosesNoRowAndACutInAQuotedCellIsStillRefused() {
        String rows = "0\tplain\tx\r\n".repeat(9000);
        assertThat(Rows.hashed(
                        "{}",
                        Format.CSV,
                        "click\ta\tb\r\n" + rows + "1\t\"open\tx\r\n" + rows + "1\tshut\"\tx\r\n" + rows))
                .hasSize(27_002);
        assertThatThrownBy(() -> Rows.hashed("{}", Format.CSV, "click,a\n1,x\n1,\"cut sh"))
                .hasMessageContaining("bad CSV");
    }

    @Test
    void nullsAreAbsentInEveryFormatAndAStoredModelReadsThemAsItDid() {
        String numeric = "{'features':{'fields':{'n':'numeric'}}}";
        assertThat(List.of(
                        json(numeric, "\"n\":\"NaN\",\"a\":[\"NULL\"]"),
                        Rows.hashed(numeric, Format.VW, "1 |n x:NaN |a NULL b:null"),
                        Rows.hashed("{}", Format.LIBSVM, "1 3:nan")))
                .containsOnly(json("{}", ""));
        assertThat(json("{'features':{'nulls':['NA','-1']}}", "\"a\":\"NA\",\"b\":-1"))
                .isEqualTo(json("{}", ""));

        ModelSettings literal = Rows.settings("{'features':{'nulls':[],'normalize':false}}");
        List<Example> rows = Rows.read(literal, Format.CSV, "click,a\n1,NULL\n1,e\u0301\n1,é");
        assertThat(rows.stream().map(row -> row.features().key(0)).distinct()).hasSize(3);
        assertThat(rows.get(0).features().size()).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            list   ~ drama|crime| 7               ~ "a":["crime","drama",7]
            list   ~ drama, crime                 ~ "a":["crime","drama"]
            list   ~ ["a,b", null, "c"]           ~ "a":["a,b","c"]
            list   ~ ['a' 'b']                    ~ "a":["a","b"]
            list   ~ ['a', None, "it's"]          ~ "a":["a","it's"]
            list   ~ [12 21]                      ~ "a":[12,21]
            vector ~ 0,5 -1,5                     ~ "a":[0.5,-1.5]
            list   ~ {a,b}                        ~ "a":["a","b"]
            list   ~ []                           ~ "a":[]
            list   ~ 1,2                          ~ "a":[1,2]
            vector ~ [0.5, null, -1e-3]           ~ "a":{"":0.5,":3":-0.001}
            vector ~ [ 0.5 -2.   3. ]             ~ "a":[0.5,-2,3]
            time   ~ 2026-01-31T14:10:00+02:00    ~ "a":1769860800
            time   ~ 2026/02/07 12:59:59          ~ "a":1769860800000
            """)
    void aCellOfACompositeKindIsTakenApart(String kind, String cell, String same) {
        String settings = "{'features':{'fields':{'a':'" + kind + "'}}}";
        assertThat(Rows.hashed(settings, Format.CSV, "click;a\n1;\"" + cell.replace("\"", "\"\"") + "\""))
                .isEqualTo(json(settings, same));
    }

    @Test
    void aTimeGivesItsHourAndWeekdayAndAVectorAWeightForEachPosition() {
        ModelSettings settings = Rows.settings("{'features':{'fields':{'t':'time','v':'vector'}}}");
        var row = new Features();
        row.keepNames();
        Auction.read(
                Rows.json("{'features':{'t':'2026-01-31 23:30:00-01:00','v':[4,4]}}")
                        .getBytes(UTF_8),
                new FeatureHasher(settings.features(), InputLimits.DEFAULT),
                row,
                new RequestLimits(1, 1, 9));
        assertThat(row.names().values())
                .extracting(FeatureName::value)
                .containsExactlyInAnyOrder("hour 0", "Sunday", "", ":2");
    }

    @Test
    void flatJsonLinesAreReadAsATableAndAWeightOf0IsNotLearned() {
        assertThat(Rows.hashed(
                        "{}",
                        Format.JSONL,
                        Rows.json("{'shop':'n','id':9,'hour':NaN,'click':true}\n"
                                + "{'click':0,'hour':[21, NaN],'shop':null}")))
                .isEqualTo(Rows.hashed("{}", Format.CSV, "shop,id,hour,click\nn,9,,1\n,,21,0"));
        assertThat(Rows.hashed("{}", Format.VW, "row7\t1 2 |f a\n-1 0 |f a"))
                .isEqualTo(Rows.hashed("{}", Format.VW, "1 2 |f a\n|f a"));
    }

    private static byte[] zip(String... names) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            for (String name : names) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write(name.endsWith("/") ? new byte[0] : TABLE.getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bzip2", "xz", "zstd", "zip"})
    void aCompressedFileIsReadAndADamagedOneRefused(String packing) throws IOException {
        var out = new ByteArrayOutputStream();
        if (packing.equals("zip")) {
            out.write(zip("logs/", "logs/.DS_Store", "logs/day.csv", "__MACOSX/logs/._day.csv"));
        } else {
            try (OutputStream packer = new CompressorStreamFactory().createCompressorOutputStream(packing, out)) {
                packer.write(TABLE.getBytes(UTF_8));
            }
        }
        byte[] packed = out.toByteArray();
        assertThat(Rows.hashed("{}", null, packed)).isEqualTo(Rows.hashed("{}", Format.CSV, TABLE));
        int cut = packing.equals("zip") ? 210 : packed.length - 12;
        assertThatThrownBy(() -> Rows.hashed("{}", null, Arrays.copyOf(packed, cut)))
                .hasMessageContaining("cut short");
    }

    @Test
    void otherFilesAreNamedWithWhatToDo() throws IOException {
        Map<String, byte[]> files = Map.of(
                "spreadsheet or another office document; save the sheet as CSV",
                zip("[Content_Types].xml", "xl/workbook.xml"),
                "save the sheet as CSV",
                HexFormat.of().parseHex("d0cf11e0a1b11ae1"),
                "holds both 'a.csv' and 'b.csv'",
                zip("a.csv", "b.csv"),
                "Avro file; export its rows as Parquet or CSV",
                "Obj\1\4".getBytes(UTF_8),
                "--encoding windows-1252",
                "click,a\n1,Köln".getBytes(Charset.forName("windows-1252")),
                "cut short",
                "[{\"click\":1},".getBytes(UTF_8),
                "Regretless snapshot",
                Rows.snapshot(new Model(Rows.settings("{}"))),
                "binary file of no known kind",
                new byte[100]);
        files.forEach((advice, bytes) ->
                assertThatThrownBy(() -> Rows.hashed("{}", null, bytes)).hasMessageContaining(advice));
        assertThat(Rows.hashed("{}", null, "ORCID,PAR1,click\n1,2,1")).hasSize(1);
    }
}
