package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.regretless.engine.restore.Upload;
import dev.regretless.feature.Feed;
import dev.regretless.log.replica.Retention;
import dev.regretless.model.EventRange;
import dev.regretless.support.Cli;
import dev.regretless.support.Releases;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class DamageTest {
    private static final int PLACES = 14;

    @TempDir
    Path directory;

    private final Engines.TestClock clock = new Engines.TestClock();
    private final List<String> history = new ArrayList<>();
    private Path sound;
    private int copies;

    /** Two snapshots, an undo's pinned state, a pruned log, and records after the newest snapshot. */
    @BeforeEach
    void build() throws IOException {
        try (Engine engine = Engines.start(directory.resolve("live"), clock, Retention.LEAST)) {
            engine.create("m", Rows.document("{'learner':{'type':'ons'}}"));
            LiveModel model = engine.model("m");
            for (int step = 0; step < 14; step++) {
                Engines.learn(model, 30 * step, 30 * step + 30);
                history.add(model.checksums().stateChecksum());
                if (step == 9) {
                    model.restorer().undo(new EventRange(false, 270, 280), false);
                    history.add(model.checksums().stateChecksum());
                } else if (step % 4 == 2) {
                    model.snapshots().take();
                }
            }
            sound = Releases.copy(directory.resolve("live"), directory.resolve("sound"));
        }
    }

    private Path fresh() throws IOException {
        return Releases.copy(sound, directory.resolve("copy" + copies++));
    }

    @Test
    void damageEndsInFullRecoveryAReportedCutOrARefusalThatNamesTheFile() throws IOException {
        var outcomes = new TreeMap<String, Integer>();
        var random = new SplittableRandom(1);
        for (Path file : Releases.files(sound)) {
            byte[] bytes = Files.readAllBytes(file);
            for (int place = 0; place < 2 * PLACES; place++) {
                int at = place < 8
                        ? new int[] {0, 7, bytes.length - 1, bytes.length - 4}[place / 2]
                        : random.nextInt(bytes.length);
                byte[] damaged = Arrays.copyOf(bytes, place % 2 == 0 ? at : bytes.length);
                if (place % 2 == 1) {
                    damaged[at] ^= (byte) (1 << random.nextInt(8));
                }
                Path root = fresh();
                outcomes.merge(
                        outcome(root, Files.write(root.resolve(sound.relativize(file)), damaged)), 1, Integer::sum);
            }
        }
        System.out.println(outcomes);
        assertThat(outcomes).containsOnlyKeys("recovered", "cut", "refused");
    }

    private String outcome(Path root, Path file) throws IOException {
        String report = Cli.run("verify", root).out();
        try (Engine engine = Engines.start(root, clock, Retention.LEAST)) {
            Throwable refusal = catchThrowable(() -> {
                engine.ready().join();
                engine.models().forEach(LiveModel::model);
            });
            if (refusal != null) {
                assertThat(refusal).hasMessageContaining(file.toString());
                assertThat(report).contains("cannot be recovered", file.toString());
                return "refused";
            }
            String found = engine.models().isEmpty()
                    ? "no model"
                    : engine.model("m").checksums().stateChecksum();
            if (found.equals(history.get(history.size() - 1))) {
                assertThat(report).contains(found);
                return "recovered";
            }
            assertThat(found)
                    .isIn(Stream.concat(history.stream(), Stream.of("no model")).toList());
            assertThat(report).contains("Cutting " + file);
            return "cut";
        }
    }

    @Test
    void verifyPassesASoundDirectoryAndChangesNoDamagedOne() throws IOException {
        assertThat(Cli.run("verify", sound).status()).isZero();
        Path last = Releases.files(sound.resolve("logs")).stream()
                .max(Comparator.naturalOrder())
                .orElseThrow();
        byte[] torn = Arrays.copyOf(Files.readAllBytes(last), (int) Files.size(last) - 9);
        assertThat(Cli.run(
                                "verify",
                                Files.write(last, torn).getParent().getParent().getParent())
                        .status())
                .isEqualTo(1);
        assertThat(last).hasBinaryContent(torn);
    }

    @Test
    void aPrunedLogWithNoSnapshotIsAGap() throws IOException {
        Files.move(sound.resolve("snapshots"), directory.resolve("lost"));
        assertThat(Cli.run("verify", sound).out()).contains("model m: cannot be recovered, because there is a gap");
    }

    @Test
    void damageStopsThatModelAloneAndItsSnapshotIsTheWayOut() throws IOException {
        List<Path> segments = Releases.files(sound.resolve("logs"));
        Path last = segments.get(segments.size() - 1);
        Files.write(
                last, ByteBuffer.wrap(Files.readAllBytes(last)).putInt(100, 0).array());
        assertThat(Cli.run("verify", sound).out()).contains("is damaged at byte 8", "To go back to version 331");
        try (Engine engine = Engines.start(sound, clock, Retention.LEAST)) {
            LiveModel broken = engine.model("m");
            assertThatThrownBy(broken::model)
                    .hasMessageContaining(last.toString())
                    .hasMessageContaining("upload the snapshot");
            try (InputStream snapshot = new ByteArrayInputStream(
                    Engines.download(broken, broken.snapshots().list().get(1)))) {
                engine.upload("other", Upload.of(snapshot));
            }
            assertThat(Engines.learn(engine.model("other"), 0, 420).accepted()).isEqualTo(90);
            assertThat(engine.model("other").checksums().stateChecksum()).isEqualTo(history.get(history.size() - 1));
        }
    }

    @Test
    void aLostCatalogIsNotTakenForAnEmptyOne() throws IOException {
        Path catalog = sound.resolve("logs/catalog");
        Files.move(catalog, directory.resolve("lost"));
        try (Engine engine = Engines.start(sound, clock, Retention.LEAST)) {
            assertThatThrownBy(engine.ready()::join).hasMessageContaining(catalog + " is missing");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"logs", "snapshots"})
    void aNewerFormatIsRefusedAsSuch(String kind) throws IOException {
        for (Path file : Releases.files(sound.resolve(kind))) {
            Files.write(
                    file,
                    ByteBuffer.wrap(Files.readAllBytes(file)).putInt(4, 99).array());
        }
        assertThat(Cli.run("verify", sound).out())
                .contains("cannot be recovered", "has format 99 and this release reads");
    }

    @Test
    void damageUnderPendingImpressionsIsReportedThoughASnapshotCoversIt() throws IOException {
        Path root = directory.resolve("pending");
        try (Engine engine = Engines.start(root, clock, Retention.LEAST)) {
            engine.create("m", Map.of());
            for (int step = 0; step < 4; step++) {
                engine.model("m").send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(30 * step, 30 * step + 30)));
                engine.model("m").snapshots().take();
            }
        }
        assertThat(Cli.run("verify", root).status()).isZero();
        Path first = Releases.files(root.resolve("logs")).stream()
                .filter(file -> file.getParent().getFileName().toString().startsWith("m."))
                .findFirst()
                .orElseThrow();
        Files.write(
                first,
                ByteBuffer.wrap(Files.readAllBytes(first)).putInt(100, -1).array());
        assertThat(Cli.run("verify", root).out())
                .contains("model m: cannot be recovered", first.toString(), "pending impressions will be dropped");
    }
}
