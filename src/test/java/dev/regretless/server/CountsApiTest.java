package dev.regretless.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.support.Cli;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class CountsApiTest extends SharedService {
    private Http.Reply table(String path, String text) {
        return http.send("POST", m + path, "text/csv", text.getBytes(UTF_8));
    }

    @Test
    void countsAreOneEventEachForIdsAndUndoAndManyExamplesForTheMeters() {
        create("{'learner':{'type':'ftrl'}}");
        String row = "{'id':'r','features':{'ad':'a'},'clicks':40000000,'impressions':1e9}";
        http.post(m + "/update", row).ok();
        String before = http.checksum(m);
        assertThat(http.post(m + "/update", row).ok().path("duplicates").asInt())
                .isEqualTo(1);
        assertThat(table("/update?clicks=c&impressions=n", "ad,c,n\nb,3,100\nb,0,0")
                        .ok())
                .hasToString(Rows.json("{'accepted':1,'duplicates':0,'version':2,'unlabelled':1}"));
        assertThat(http.get(m).ok().path("examples").asLong()).isEqualTo(1_000_000_100L);
        assertThat(http.metric("clicks_total{model='" + m + "'}")).isEqualTo(40_000_003);

        assertThat(http.undo(m, 1, 2)).isEqualTo(1);
        assertThat(http.checksum(m)).isEqualTo(before);
        assertThat(table("/predict?clicks=c&impressions=n", "ad,c,n\na,,")
                        .ok()
                        .at("/predictions/0/probability")
                        .asDouble())
                .isCloseTo(0.04, withinPercentage(1));
    }

    @Test
    void theCommandLineSendsATablesCountsOn(@TempDir Path directory) throws IOException {
        Path report = Files.writeString(directory.resolve("r.csv"), "ad;clicks;impressions\na;12,0;1000\n");
        JsonNode summary = Cli.run(
                        "replay", report, "--json", "--learner", "ftrl", "--server", server.address(), "--model", m)
                .json();
        assertThat(List.of(
                        summary.path("examples").asInt(), summary.path("clicks").asInt()))
                .containsExactly(1000, 12);
    }

    @Test
    void countsInTheWrongPlaceAreRefusedWithTheCause() {
        create("{}");
        http.post(m + "/impressions", "{'id':'i','features':{},'impressions':5}")
                .refused(400, "go to /update");
        http.post(m + "/clicks", "{'id':'i','clicks':5}").refused(400, "go to /update");
        table("/update?clicks=c", "c,n\n1,2").refused(400, "go together");
        table("/update?clicks=c&impressions=n&label=y", "c,n,y\n1,2,1").refused(400, "replace the option label");
        table("/update?clicks=c&impressions=views", "c,n\n1,2").refused(400, "no column 'views'");
    }

    @Test
    void aSortedUploadIsWarnedOfInItsAnswerTheViewAndAMetric() {
        create("{'learner':{'type':'ftrl'}}");
        String series = "labels_grouped{model='" + m + "'}";
        assertThat(table("/update", "click,ad" + "\n0,a".repeat(300)).ok().has("warning"))
                .isFalse();
        assertThat(http.metric(series)).isZero();
        String warning = table("/update", "click,ad" + "\n1,a".repeat(30))
                .ok()
                .path("warning")
                .asString();
        assertThat(warning)
                .contains("shuffle")
                .isEqualTo(http.get(m).ok().at("/labelOrder/warning").asString());
        assertThat(http.metric(series)).isEqualTo(1);
    }
}
