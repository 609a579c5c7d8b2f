package dev.regretless.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.support.ServiceProcess;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Changes constants of {@code auto} and thresholds of the join in copies of the sources, and runs the upgrade tests on
 * them. Stored data is migrated and then runs today's code, so such a change needs nothing else.
 */
class NextReleaseTest {
    private record Patch(String file, String pattern, String replacement) {}

    private static final List<Patch> PATCHES = List.of(
            new Patch("learn/auto/Constant", "NARROW_VARIANCE\\(([\\d.]+)\\)", "NARROW_VARIANCE(1.2 * $1)"),
            new Patch("learn/auto/Constant", "GRADIENT_RATE\\(([\\d.]+)\\)", "GRADIENT_RATE(0.8 * $1)"),
            new Patch("join/Cusum", "double CEILING = ", "$0 1.25 * "),
            new Patch("join/ClickJoin", "int REVIEWS_A_WINDOW = ", "$0 2 * "));

    /** Runs on the patched classes, where a failed assertion ends the process. */
    private static final String CHECKS = """
            package dev.regretless.engine;
            import dev.regretless.release.MigratedCasesTest;
            import java.nio.file.*;
            class Checks {
                public static void main(String[] arguments) throws Exception {
                    Path scratch = Path.of(arguments[0]);
                    var upgrade = new UpgradeTest();
                    var cases = new MigratedCasesTest();
                    for (Path release : UpgradeTest.releases()) {
                        upgrade.directory = Files.createTempDirectory(scratch, "opens");
                        upgrade.aReleasesDataOpensWholeFromItsSnapshotsAndFromItsLogsAlone(release);
                        for (boolean fromTheLogsAlone : new boolean[] {false, true}) {
                            cases.data = Files.createTempDirectory(scratch, "cases");
                            cases.everyModelOpensWhole(release.getFileName().toString(), fromTheLogsAlone);
                        }
                    }
                    for (Path auction : UpgradeTest.recordedAuctions()) {
                        upgrade.theWeightsThatAReleaseSentGiveTheAnswersThatItGaveOrAreRefused(auction);
                    }
                }
            }
            """;

    @Test
    @Tag("slow")
    void otherConstantsAndThresholdsLeaveTheReleasedFixturesWhole(@TempDir Path directory) throws Exception {
        var sources = new TreeMap<String, String>(Map.of("engine/Checks", CHECKS));
        for (Patch patch : PATCHES) {
            String source = sources.containsKey(patch.file)
                    ? sources.get(patch.file)
                    : Files.readString(Path.of("src/main/java/dev/regretless", patch.file + ".java"));
            assertThat(source).as(patch.file).containsPattern(patch.pattern);
            sources.put(patch.file, source.replaceFirst(patch.pattern, patch.replacement));
        }
        String classPath = System.getProperty("java.class.path");
        var arguments = new ArrayList<>(
                List.of("-proc:none", "-encoding", "UTF-8", "-cp", classPath, "-d", directory.toString()));
        for (var source : sources.entrySet()) {
            Path file = directory.resolve(Path.of(source.getKey()).getFileName() + ".java");
            arguments.add(Files.writeString(file, source.getValue()).toString());
        }
        var errors = new ByteArrayOutputStream();
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments.toArray(String[]::new)))
                .as(() -> errors.toString(UTF_8))
                .isZero();

        Process checks = new ProcessBuilder(
                        ServiceProcess.JAVA,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        directory + File.pathSeparator + classPath,
                        "dev.regretless.engine.Checks",
                        directory.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(checks.getInputStream().readAllBytes(), UTF_8);
        assertThat(checks.waitFor()).as(output).isZero();
    }
}
