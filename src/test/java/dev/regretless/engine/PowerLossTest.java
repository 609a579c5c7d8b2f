package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.regretless.support.Parallel;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** {@code -Dregretless.seeds=300} runs more lives, and adds the slow search for a loss without each fsync. */
class PowerLossTest {
    private static final int SEEDS = Integer.getInteger("regretless.seeds", 48);
    private static final int THREADS = 12;
    private static final java.util.logging.Logger LOG = java.util.logging.Logger.getLogger("dev.regretless");

    @BeforeAll
    static void silence() {
        LOG.setLevel(java.util.logging.Level.OFF);
    }

    @AfterAll
    static void restore() {
        LOG.setLevel(null);
    }

    @Test
    void nothingAcknowledgedIsLostOrDoubled() throws Exception {
        var crashes = new LongAdder();
        var lives = new ConcurrentSkipListMap<CrashRun.Situation, Integer>();
        Parallel.run(
                THREADS,
                SEEDS,
                seed -> assertThatCode(() -> {
                            CrashRun life = new CrashRun(seed, "").run();
                            crashes.add(life.crashes);
                            life.seen.forEach(situation -> lives.merge(situation, 1, Integer::sum));
                        })
                        .as("seed %d", seed)
                        .doesNotThrowAnyException());
        System.out.println(SEEDS + " seeds, " + crashes + " crashes, " + lives);
        assertThat(lives).containsOnlyKeys(CrashRun.Situation.values());
        assertThat(crashes.sum()).isGreaterThan(5L * SEEDS);
    }

    @Test
    void aSyncThatFailsAfterARestoreStopsTheLogAndLosesNothing() {
        assertThatCode(() -> new CrashRun(7635, "").run()).doesNotThrowAnyException();
    }

    @Test
    @EnabledIfSystemProperty(named = "regretless.seeds", matches = ".+")
    void takingOutAnyOneFsyncLosesSomething() throws Exception {
        var sites = new ConcurrentSkipListSet<String>();
        Parallel.run(THREADS, 20, seed -> sites.addAll(new CrashRun(seed, "").run().disk.syncSites));
        assertThat(sites).hasSize(8);
        for (String site : sites) {
            var caughtBy = new AtomicInteger(-1);
            Parallel.run(THREADS, 3000, seed -> {
                if (caughtBy.get() < 0 && catchThrowable(() -> new CrashRun(seed, site).run()) != null) {
                    caughtBy.set(seed);
                }
            });
            System.out.println("without the fsync at " + site + ", seed " + caughtBy + " fails");
            assertThat(caughtBy)
                    .as("a seed that fails without the fsync at %s", site)
                    .hasNonNegativeValue();
            new CrashRun(caughtBy.get(), "").run();
        }
    }
}
