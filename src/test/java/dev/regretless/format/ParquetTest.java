package dev.regretless.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.format.row.Format;
import dev.regretless.support.Cli;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The files are pyarrow's, and write.py beside them has their rows. */
class ParquetTest {
    private static final Path FILES = Path.of("src/test/resources/parquet");
    private static final String KINDS =
            "{'features':{'fields':{'at':'time','embedding':'vector','tags':'list','score':'category'}}}";
    private static final String AS_JSON = Rows.json("""
            {'click':1,'site':'news','count':3,'price':12.5,'score':'0.1','big':12345678,'at':1769860800,\
            'day':'2026-01-31','tags':['a','b,c'],'embedding':'0.5,,-1.5','words':{'sale':0.4},\
            'geo.city':'x','geo.ring':1}
            {'click':0,'big':2.5,'day':'2026-01-31','embedding':[2]}
            {'click':0,'site':'Köln','count':4000000000,'price':-0.07,'score':'1e-05','at':'2026-02-01T17:00:00Z',\
            'words':{'new':2,'sale':1},'geo.ring':2}
            """);

    @ParameterizedTest
    @ValueSource(strings = {"none", "snappy", "gzip", "zstd", "brotli", "lz4", "spark"})
    void everyTypeAndCodecGivesTheRowsThatItsTextDoes(String name) throws IOException {
        assertThat(Rows.hashed(KINDS, Format.PARQUET, Files.readAllBytes(FILES.resolve(name + ".parquet"))))
                .hasSize(3)
                .isEqualTo(Rows.hashed(KINDS, Format.JSONL, AS_JSON));
    }

    @Test
    void aDecimalZeroIsALabelAndAColumnOfNullsIsNoDamage() throws IOException {
        assertThat(Rows.hashed("{}", Format.PARQUET, Files.readAllBytes(FILES.resolve("decimals-and-nulls.parquet"))))
                .isEqualTo(Rows.hashed("{}", Format.CSV, "click\n0\n1\n"));
    }

    @Test
    void aFileThatIsCutOrHasAFlippedByteIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(FILES.resolve("snappy.parquet"));
        assertThatThrownBy(() -> Rows.hashed(KINDS, Format.PARQUET, Arrays.copyOf(whole, whole.length - 9)))
                .hasMessageContaining("Parquet, and damaged or cut short");

        // Text in a page is covered by the page's checksum.
        byte[] flipped = whole.clone();
        flipped[new String(whole, StandardCharsets.ISO_8859_1).indexOf("news")] ^= 1;
        assertThatThrownBy(() -> Rows.hashed(KINDS, Format.PARQUET, flipped)).hasMessageContaining("damaged");
    }

    @Test
    void aFolderIsReadInTheOrderOfItsPartsWithItsPartitionsAsColumns(@TempDir Path root) throws IOException {
        Path folder = root.resolve("log");
        for (String part : List.of(
                "shop=a%20b/part-10.parquet",
                "shop=a%20b/part-2.csv", "shop=c/part-1", "_SUCCESS", "shop=c/.part-1.crc")) {
            Files.createDirectories(folder.resolve(part).getParent());
            Files.write(
                    folder.resolve(part),
                    part.endsWith("csv")
                            ? "click,site\n1,x\n".getBytes(UTF_8)
                            : part.contains("part-1") && !part.endsWith("crc")
                                    ? Files.readAllBytes(FILES.resolve("zstd.parquet"))
                                    : new byte[] {0, 1});
        }
        Path scores = root.resolve("scores");
        JsonNode by = Cli.run("replay", folder, "--by", "shop", "--json", "--predictions", scores)
                .json()
                .at("/by/values");

        assertThat(by.findValuesAsString("value")).containsExactly("a b", "c");
        assertThat(by.findValuesAsString("examples")).containsExactly("4", "3");

        assertThat(Files.readAllLines(scores).subList(1, 3))
                .as("each after a click, if part 2 comes before part 10")
                .allMatch(p -> Double.parseDouble(p) > 0.5);
    }
}
