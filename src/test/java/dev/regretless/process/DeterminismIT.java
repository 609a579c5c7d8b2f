package dev.regretless.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.ServiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One log gives one model, interpreted and compiled, on this JDK and on the one that {@code JDK25_HOME} names. */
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
                    "'auto'",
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
        }
    }

    @ParameterizedTest
    @CsvSource({"false, -Xint", "false, -XX:-TieredCompilation", "true, -Xint", "true, -XX:-TieredCompilation"})
    void theLogsGiveTheSameChecksums(boolean otherJdk, String mode) throws Exception {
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
