package dev.regretless.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.ServiceProcess;
import dev.regretless.support.SimulatedLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** One log gives one model, interpreted and compiled, on this JDK and on the one that {@code JDK25_HOME} names. */
@Tag("slow")
class DeterminismIT {
    @TempDir
    static Path data;

    private static final List<String> CHECKSUMS = new ArrayList<>();

    /** Long enough for the optimising compiler to take over, and with a table small enough to evict. */
    @BeforeAll
    static void writeLogs() throws IOException {
        try (var service = new ServiceProcess(data)) {
            Http http = service.http();
            for (String type : List.of(
                    "'ftrl','halfLife':500",
                    "'bayes'",
                    "'ons'",
                    "'ons','radius':0.3,'projection':'exact'",
                    "'ftal'",
                    "'aioli'",
                    "'ogd'")) {
                String name = "m" + CHECKSUMS.size();
                http.put(name, "{'learner':{'type':%s},'memory':'1MiB','features':{'crosses':[['ad','price']]}}", type)
                        .ok();
                http.lines(name + "/update", Rows.examples(0, 8000)).ok();
                CHECKSUMS.add(http.stateChecksum(name));
            }
            trainEveryPartOfAuto(http);
            CHECKSUMS.add(http.stateChecksum("auto"));
        }
    }

    /** Its log has interactions, then counts, and then batches that are grouped by label. */
    private static void trainEveryPartOfAuto(Http http) {
        http.put("auto", "{'memory':'1MiB'}").ok();
        String habit = new SimulatedLog(SimulatedLog.Kind.HABIT, 14_000, 60, 60, 2).csv();
        http.send("POST", "auto/update", "text/csv", habit.getBytes(UTF_8)).ok();
        JsonNode found = http.get("auto").ok().path("interactions");
        assertThat(found.path("crosses").findValues("fields"))
                .map(JsonNode::toString)
                .containsAnyOf("[\"user\",\"item\"]", "[\"item\",\"user\"]");
        assertThat(found.at("/factors/active").asBoolean()).isTrue();
        http.lines(
                        "auto/update",
                        IntStream.range(0, 30)
                                .mapToObj(i -> Rows.json(
                                        "{'features':{'user':'v%d'},'clicks':%d,'impressions':5000}", i, 20 * i))
                                .toList())
                .ok();
        for (int from = 0; from < 1500; from += 300) {
            List<String> grouped = Rows.examples(from, from + 300).stream()
                    .sorted(Comparator.comparing(row -> row.contains("true")))
                    .toList();
            http.lines("auto/update", grouped).ok();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLogsGiveTheSameChecksumsUnderTheOptimisingCompiler(boolean otherJdk) throws Exception {
        verify(otherJdk, "-XX:-TieredCompilation");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("long")
    void theLogsGiveTheSameChecksumsInterpreted(boolean otherJdk) throws Exception {
        verify(otherJdk, "-Xint");
    }

    private static void verify(boolean otherJdk, String mode) throws Exception {
        String home = otherJdk ? System.getenv("JDK25_HOME") : System.getProperty("java.home");
        assumeTrue(home != null, "set JDK25_HOME to run this");
        Process verify = new ProcessBuilder(
                        home + "/bin/java", mode, "-Xbatch", "-jar", "target/regretless.jar", "verify", data.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(verify.getInputStream().readAllBytes(), UTF_8)).contains(CHECKSUMS);
        assertThat(verify.waitFor()).isZero();
    }
}
