package dev.regretless.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.support.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CountsAndOrderTest {
    @TempDir
    Path directory;

    @Test
    void aReportOfCountsIsReplayedByItsColumns() throws IOException {
        Path report = Files.writeString(
                directory.resolve("r.csv"), "label,Taps,Views,CTR\na,12.0,1000,1.2%\nb,0,0,0%\na,8,500,1.6%\n");
        Path scores = directory.resolve("scores");
        Cli run = Cli.run(
                "replay", report, "--clicks", "taps", "--impressions", "views", "--json", "--predictions", scores);
        assertThat(List.of(
                        run.json().path("examples").asInt(),
                        run.json().path("clicks").asInt()))
                .containsExactly(1500, 20);
        assertThat(Files.readAllLines(scores)).hasSize(3).startsWith("0.5");
        assertThat(run.err())
                .contains("'CTR' gives the label away", "percent sign")
                .hasLineCount(2);

        assertThat(Cli.run("replay", report, "--clicks", "taps").err()).contains("go together");
        assertThat(Cli.run("replay", report, "--clicks", "views", "--impressions", "taps")
                        .err())
                .contains("line 2: field 'clicks': there are far more clicks (1000) than impressions (12)");
    }

    @Test
    void aSortedFileEarnsOneWarningAndAMarkBesideItsFigures() throws IOException {
        Path sorted = Files.writeString(directory.resolve("s.vw"), "1 |ad a\n".repeat(30) + "-1 |ad a\n".repeat(300));
        Path page = directory.resolve("report.html");
        Cli run = Cli.run("replay", sorted, "--learner", "ftrl,bayes", "--report", page);
        assertThat(run.err()).containsOnlyOnce("warning: the rows are sorted or grouped by label");
        assertThat(run.out()).containsPattern("Grouped by label.* 100% +100%");
        assertThat(Files.readString(page)).contains("<p class=\"warning\">the rows are sorted or grouped by label");
    }
}
