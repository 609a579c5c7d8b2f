package dev.regretless.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.feature.Example;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.RowKind;
import dev.regretless.predict.ModelSettings;
import dev.regretless.support.Rows;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CountsTest {
    private static final ModelSettings SETTINGS = Rows.settings("{}");

    private static Example read(Format format, String text) {
        return Rows.read(SETTINGS, format, text).get(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ad,clicks,impressions\na,12,1200",
                "Impressions,ad,Clicks\n1.2E+03,a, 12.0",
                "Weekly report;all ads;2026;draft\nad;clicks;impressions\na;12,00;1200,0"
            })
    void aTableWithNoLabelIsReadByItsCounts(String table) {
        Example row = read(Format.CSV, table);
        Example json = read(Format.JSONL, Rows.json("{'features':{'ad':'a'},'clicks':12.0,'impressions':'1200'}"));
        assertThat(List.of(row, json)).allSatisfy(it -> {
            assertThat(List.of(it.clicks(), it.others(), it.features().size())).containsExactly(12, 1188, 1);
        });
        assertThat(row.features().key(0)).isEqualTo(json.features().key(0));
    }

    @Test
    void besideALabelAndInAQueryThoseColumnsStayFeatures() {
        Example labelled = read(Format.CSV, "clicks,impressions\n7,9\nclick,clicks,impressions\n0,many,few");
        assertThat(List.of(labelled.impressions(), labelled.features().size())).containsExactly(1, 2);
        byte[] query = "clicks,impressions\nmany,few".getBytes(UTF_8);
        assertThat(Rows.read(SETTINGS, Format.CSV, RowKind.QUERY, query)
                        .get(0)
                        .features()
                        .size())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        'clicks':500,'impressions':4         | far more clicks (500) than impressions (4)
        'clicks':5                           | 'impressions': is missing
        'clicks':null,'impressions':4        | 'clicks': is missing
        'clicks':1,'impressions':4,'label':1 | 'label': cannot stand beside
        'clicks':-1,'impressions':4          | is negative
        'clicks':0.5,'impressions':4         | not a whole number
        'clicks':true,'impressions':4        | is not a count
        'clicks':0,'impressions':1000000001  | past the limit for a count, 1000000000
        """)
    void badCountsAreRefusedWithTheirCause(String members, String cause) {
        assertThatThrownBy(() -> read(Format.JSONL, Rows.json("{'features':{},%s}", members)))
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"clicks,impressions\n1,1.000", "clicks;impressions\n1;1.000", "clicks;impressions\n1;1,000"})
    void aThousandsSeparatorIsNeverTakenForADecimalMark(String table) {
        assertThatThrownBy(() -> read(Format.CSV, table)).hasMessageContaining("name the decimal mark with --decimal");
    }
}
