package dev.regretless.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.support.Cli;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** {@code POST /files}. */
class FileUploadTest extends SharedService {
    @Override
    String[] properties() {
        return new String[] {"regretless.limits.events=500", "regretless.limits.body=64KB"};
    }

    private static String log(int rows) {
        return String.join("\n", Rows.examples(0, rows)).replaceAll("\"id\":\"e\\d+\",", "") + "\n";
    }

    private Http.Reply send(Http from, String query, String file) {
        return from.send("POST", m + "/files" + query, "application/octet-stream", file.getBytes(UTF_8));
    }

    @Test
    void aFilePastTheLimitsOfARequestGivesTheFiguresOfReplayAndIsLearnedOnce(@TempDir Path folder) throws IOException {
        String settings = "{'priorRate':0.2,'segments':['site']}";
        create(settings);
        String file = log(20_000);
        JsonNode replayed = Cli.run(
                        "replay",
                        Files.writeString(folder.resolve("log"), file),
                        "--json",
                        "--settings",
                        Rows.json(settings))
                .json();

        assertThat(send(http, "", file).ok().path("accepted").asInt()).isEqualTo(20_000);
        assertThat(send(http, "", file).ok().path("duplicates").asInt()).isEqualTo(20_000);
        assertThat(http.get(m).ok().path("logLoss")).isEqualTo(replayed.path("logLoss"));
        assertThat(http.get(m + "/segments/site").text()).contains("\"s7\"");
    }

    @Test
    void aCheckShowsTheFirstRowsAndABadRowAtTheEndLearnsNothing() {
        create("{'features':{'fields':{'price':'numeric'}}}");
        String file = "click,site,price\n" + "1,news,2.5\n0,blog,\n".repeat(1000) + "maybe,news,1\n";
        JsonNode checked = send(http, "?dryRun=true", file).ok();

        assertThat(checked.at("/firstRows/0/features").toString())
                .isEqualTo(Rows.json("{'site':['news'],'price':[':2.5']}"));
        assertThat(checked.path("rows").asInt()).isEqualTo(2000);
        assertThat(checked.at("/errors/0").asString()).startsWith("line 2002");
        assertThat(checked.path("warnings").toString()).contains("gives the label away");
        send(http, "", file).refused(400, "line 2002");
        assertThat(http.version(m)).isZero();
        assertThat(send(http, "?skipInvalid=true", file).ok().path("accepted").asInt())
                .isEqualTo(2000);
    }

    @Test
    void anUploadIsTakenBackWithoutTheRowsThatCameMeanwhile() throws IOException {
        create("{}");
        JsonNode upload = send(http, "", log(3000)).ok();
        List<String> live = Rows.examples(5000, 5400);
        http.lines(m + "/update", live).ok();
        send(http.with("Idempotency-Key", "again"), "", log(3000)).ok();
        String undo = Rows.json(
                "{'upload':'%s','afterVersion':%d}",
                upload.path("upload").asString(), upload.path("afterVersion").asLong());

        assertThat(http.post(m + "/undo", undo).ok().path("events").asInt()).isEqualTo(3000);
        assertThat(http.post(m + "/undo", undo).ok().path("events").asInt()).isZero();
        http.undo(m, 3400, 6400);
        http.put(m + "-twin", "{}").ok();
        http.lines(m + "-twin/update", live).ok();
        assertThat(http.checksum(m)).isEqualTo(http.checksum(m + "-twin"));
    }

    @Test
    void aRetryIsCutAlikeWhateverTheChallengersAndItsAnswerTakesTheFileBack() {
        create("{'learner':{'type':'ftrl'}}");
        http.lines(m + "/update", Rows.examples(0, 10)).ok();
        String file = "click," + IntStream.range(0, 900).mapToObj(c -> "c" + c).collect(Collectors.joining(",")) + "\n"
                + ("1" + ",a".repeat(900) + "\n").repeat(600);
        send(http, "", file).ok();
        http.put(m + "/challengers/other", "{'fields':{'*':'list'}}").ok();
        JsonNode retry = send(http, "", file).ok();

        assertThat(retry.path("duplicates").asInt()).isEqualTo(600);
        http.post(
                        m + "/undo",
                        "{'upload':'%s','afterVersion':%d}",
                        retry.path("upload").asString(),
                        retry.path("afterVersion").asLong())
                .ok();
        assertThat(http.get(m).ok().path("examples").asInt()).isEqualTo(10);
    }

    @Test
    void aCallerThatAcceptsLinesIsToldOfEachStepAndOfALateFault() {
        create("{}");
        Http streaming = http.with("Accept", "application/x-ndjson");

        assertThat(send(streaming, "", log(1000)).text().lines().map(line -> line.split("\"", -1)[3]))
                .containsExactly("learning", "learning", "learning", "learned");
        assertThat(send(streaming, "", log(20_001) + "{}")
                        .text()
                        .lines()
                        .reduce((earlier, last) -> last)
                        .orElseThrow())
                .contains("failed", "line 20002");
    }
}
