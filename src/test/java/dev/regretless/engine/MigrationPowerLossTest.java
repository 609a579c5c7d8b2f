package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.state.FormatLevel;
import dev.regretless.support.Parallel;
import dev.regretless.support.Releases;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Opens an earlier release's directory on a {@link SimulatedDisk}, which fails at a random point of each start. Once a
 * start is left in peace, it must end as one that was never disturbed, with every acknowledged example.
 */
@Tag("slow")
class MigrationPowerLossTest {
    private static final int SEEDS = Integer.getInteger("regretless.seeds", 48) / 4;
    private static final int DISTURBED_STARTS = 3;

    private static final java.util.logging.Logger LOG = java.util.logging.Logger.getLogger("dev.regretless");

    @BeforeAll
    static void silence() {
        LOG.setLevel(java.util.logging.Level.OFF);
    }

    @AfterAll
    static void restore() {
        LOG.setLevel(null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.1.0", "0.2.0"})
    void aMigrationThatIsCutShortStartsAgainAndLosesNothing(String release, @TempDir Path directory) throws Exception {
        Releases.data(release + "/cases", directory);
        var halfRaised = new LongAdder();
        Map<String, LiveModel.Checksums> expected = finish(diskWith(directory, 0));

        Parallel.run(4, SEEDS, seed -> {
            var random = new SplittableRandom(seed);
            SimulatedDisk disk = diskWith(directory, seed);
            for (int start = 0; start < DISTURBED_STARTS; start++) {
                disk.arm(
                        SimulatedDisk.Fault.values()[1 + random.nextInt(3)],
                        random.nextInt(1 << (4 + random.nextInt(5))));
                try (Engine engine = Engines.begin(new SimulatedFiles(disk).root(), settings())) {
                    await().pollInSameThread()
                            .pollInterval(Duration.ofMillis(5))
                            .atMost(Duration.ofMinutes(1))
                            .until(() -> disk.isFailing() || engine.ready().isDone());
                    long levels = engine.models().stream()
                            .filter(model -> model.replica().isLive())
                            .map(LiveModel::level)
                            .distinct()
                            .count();
                    halfRaised.add(levels > 1 ? 1 : 0);
                    disk.arm(SimulatedDisk.Fault.STOP, 0);
                }
                if (random.nextInt(3) > 0) {
                    disk.cutPower();
                }
            }
            assertThat(finish(disk)).as("seed %d", seed).isEqualTo(expected);
        });

        assertThat(halfRaised.sum()).isPositive();
    }

    private static SimulatedDisk diskWith(Path directory, long seed) throws IOException {
        var disk = new SimulatedDisk(seed, "");
        disk.load(directory);
        return disk;
    }

    private static EngineSettings settings() {
        return Engines.standalone(Engines.settings(new Engines.TestClock(), Engines.KEEP_ALL, Duration.ofSeconds(30)));
    }

    private static Engine start(SimulatedDisk disk) {
        return Engines.start(new SimulatedFiles(disk).root(), settings());
    }

    /** Starts in peace, learns some more, loses power, and returns what the next start finds. */
    private static Map<String, LiveModel.Checksums> finish(SimulatedDisk disk) throws IOException {
        disk.arm(SimulatedDisk.Fault.NONE, 0);
        try (Engine engine = start(disk)) {
            assertThat(engine.models()).allMatch(model -> model.level() == FormatLevel.NEWEST);
            engine.models().forEach(model -> Engines.learn(model, 2000, 2020));
            disk.arm(SimulatedDisk.Fault.STOP, 0);
        }
        disk.cutPower();
        disk.arm(SimulatedDisk.Fault.NONE, 0);
        try (Engine engine = start(disk)) {
            var found = new TreeMap<String, LiveModel.Checksums>();
            for (LiveModel model : engine.models()) {
                found.put(model.name(), model.checksums());
                assertThat(Engines.learn(model, 2000, 2020).accepted()).isZero();
            }
            return found;
        }
    }
}
