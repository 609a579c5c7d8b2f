package dev.regretless.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.support.Releases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class MetricNamesTest {
    private static List<String> exported;

    @BeforeAll
    static void scrape(@TempDir Path scratch) throws IOException {
        exported = EveryMetric.types(scratch);
    }

    @Test
    void noMetricOfAReleaseHasGoneOrChangedItsType() throws IOException {
        List<Path> recorded = Releases.files(Releases.FIXTURES).stream()
                .filter(file -> file.endsWith("metrics.txt"))
                .toList();
        assertThat(recorded).isNotEmpty();
        for (Path file : recorded) {
            assertThat(exported).containsAll(Files.readAllLines(file));
        }
    }

    /** In its table, the names are in code type, and their labels are not. */
    @Test
    void theManualNamesEveryMetricAndNoOther() throws IOException {
        String page = Files.readString(Path.of("docs/api.md"));
        List<String> named = Pattern.compile("`(\\w+)`")
                .matcher(page.substring(page.indexOf("| About | Metrics")).split("\n\n", 2)[0])
                .results()
                .map(name -> "regretless_" + name.group(1))
                .toList();
        assertThat(exported.stream().map(line -> line.split(" ", -1)[2])).containsExactlyInAnyOrderElementsOf(named);
    }
}
