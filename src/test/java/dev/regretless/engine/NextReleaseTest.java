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
 * Makes up the next release, by the steps that CONTRIBUTING.md gives: a level, a setting with a new default, a learner
 * revision, a snapshot section and an event kind. It patches copies of the sources, and runs the released fixtures on
 * them.
 */
class NextReleaseTest {
    private record Patch(String file, String pattern, String replacement) {}

    private static final List<Patch> PATCHES = List.of(
            new Patch("state/FormatLevel", "(V\\d+);", "$1, NEXT;"),
            new Patch("predict/ModelSettings", "var options = new Options\\(given, level, defaults\\);", """
        $0
        if (options.since(FormatLevel.NEXT, "madeUp")) {
            options.whole("madeUp", options.defaults().includes(FormatLevel.NEXT) ? 7 : 0, 0, 9);
        }"""),
            new Patch(
                    "predict/LearnerType",
                    "LearnerType::ftrl\\)",
                    "$0, new Revision(FormatLevel.NEXT, LearnerType::bayes)"),
            new Patch("model/Event", "interface Event \\{", "$0 record MadeUp(long amount) implements Event {}"),
            new Patch("model/Model", "class Model \\{", "$0 public long madeUp;"),
            new Patch("model/Model", "(?s)sections\\(\\) \\{.*?List.of\\(", """
        $0 Section.of("made-up", FormatLevel.NEXT)
                .bind(out -> out.putLong(madeUp), in -> madeUp = in.getLong()),"""),
            new Patch("model/EventKinds", "ALL = List.of\\(", """
        $0 EventKind.action(99, FormatLevel.NEXT, Event.MadeUp.class,
                (event, out) -> out.putLong(event.amount()),
                in -> new Event.MadeUp(in.getLong()),
                (model, event) -> (model.madeUp += event.amount()) > 0),"""),
            new Patch(
                    "engine/LiveModel",
                    "class LiveModel [^{]*\\{",
                    "$0 void madeUp(long amount) { submit(new dev.regretless.model.Event.MadeUp(amount)); }"));

    /** Runs on the patched classes, where a failed assertion ends the process. */
    private static final String CHECKS = """
        package dev.regretless.engine;

        import static org.assertj.core.api.Assertions.*;

        import dev.regretless.state.FormatLevel;
        import dev.regretless.support.Rows;
        import java.nio.file.*;
        import java.util.Map;

        class Checks {
            static Map<String, Object> settings(Engine engine, String model) {
                return engine.model(model).model().status().settings().document();
            }

            public static void main(String[] arguments) throws Exception {
                Path scratch = Path.of(arguments[0]);
                var upgrade = new UpgradeTest();
                for (Path release : UpgradeTest.releases()) {
                    upgrade.directory = Files.createTempDirectory(scratch, "opens");
                    upgrade.aReleasesDataOpensWholeFromItsSnapshotsAndFromItsLogsAlone(release);
                    upgrade.directory = Files.createTempDirectory(scratch, "repeats");
                    upgrade.theCallsThatMadeAReleasesModelsCanBeRepeatedBeforeAndAfterTheLevelIsRaised(release);
                }

                Path root = Releases.data("0.1.0", scratch.resolve("data"));
                try (Engine engine = Engines.start(root, new Engines.TestClock(), Engines.KEEP_ALL)) {
                    String refusal = "needs format level " + FormatLevel.NEXT.number();
                    assertThatThrownBy(() -> engine.model("auto").madeUp(1)).hasMessageContaining(refusal);
                    assertThatThrownBy(() -> engine.create("m", Map.of("madeUp", 1))).hasMessageContaining(refusal);
                    assertThatThrownBy(() -> engine.create("m", Rows.document(
                            "{'learner':{'type':'ftrl','revision':2}}"))).hasMessageContaining(refusal);
                    assertThat(settings(engine, "ftrl")).doesNotContainKey("madeUp");

                    engine.raiseFormat(FormatLevel.NEXT);
                    engine.create("m", Rows.document("{'learner':{'type':'ftrl'}}"));
                    assertThat(settings(engine, "ftrl").toString()).contains("madeUp=0", "revision=1", "alpha");
                    assertThat(settings(engine, "m").toString()).contains("madeUp=7", "revision=2", "drift");
                    assertThat(engine.create("ftrl", ReleasedData.settings("ftrl", ""))).isFalse();

                    engine.model("auto").madeUp(40);
                    engine.model("auto").snapshot();
                    engine.model("auto").madeUp(2);
                    Releases.copy(root, scratch.resolve("killed"));
                }
                try (Engine engine =
                        Engines.start(scratch.resolve("killed"), new Engines.TestClock(), Engines.KEEP_ALL)) {
                    assertThat(engine.model("auto").model().madeUp).isEqualTo(42);
                }
            }
        }
        """;

    @Test
    @Tag("slow")
    void aNewSettingRevisionSectionAndEventKindLeaveTheReleasedFixturesWhole(@TempDir Path directory) throws Exception {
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
