package dev.regretless.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.engine.restore.SnapshotFile;
import dev.regretless.join.FeedStatus;
import dev.regretless.model.Model;
import dev.regretless.support.Cli;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** {@code replay --outcome-time} and {@code --value}. */
class OutcomeTimeTest {
    private static final long START = 1_700_000_000;

    @TempDir
    Path folder;

    /** Six days of clicks that convert at 10%: for 20 after ten minutes, or for 200 after twelve hours. */
    private Path log() throws IOException {
        var random = new SplittableRandom(1);
        var text = new StringBuilder("converted,at,shop,sold_at,amount\n");
        for (int row = 0; row < 100_000; row++) {
            boolean slow = random.nextBoolean();
            boolean sold = random.nextInt(10) == 0;
            long at = START + 5L * row;
            text.append(sold ? 1 : 0).append(',').append(at).append(slow ? ",slow," : ",fast,");
            text.append(
                    sold
                            ? (at + Math.round((slow ? 43_200 : 600) * random.nextExponential())) + ","
                                    + (slow ? 200 : 20) * random.nextDouble(2)
                            : ",");
            text.append('\n');
        }
        return Files.writeString(folder.resolve("log.csv"), text);
    }

    @Test
    void fastAndSlowShopsAreBothPricedRightAndTheSnapshotBringsTheDelays() throws IOException {
        Path saved = folder.resolve("model.bin");
        JsonNode summary = Cli.run(
                        "replay",
                        log(),
                        "--time",
                        "at",
                        "--outcome-time",
                        "sold_at",
                        "--value",
                        "amount",
                        "--label",
                        "converted",
                        "--by",
                        "shop",
                        "--save",
                        saved,
                        "--json")
                .json();

        assertThat(summary.path("examples").asInt()).isEqualTo(100_000);
        assertThat(summary.path("auc").asDouble())
                .as("with no leak of the label")
                .isLessThan(0.55);
        assertThat(summary.path("valueCalibration").asDouble()).isCloseTo(1, within(0.1));
        assertThat(summary.at("/by/values"))
                .hasSize(2)
                .allSatisfy(
                        shop -> assertThat(shop.path("calibration").asDouble()).isCloseTo(1, within(0.2)));

        var live = new Model(Rows.settings("{'parent':'ads'}"));
        try (InputStream bytes = Files.newInputStream(saved)) {
            live.adoptLearner(SnapshotFile.read(bytes, settings -> {}, Long.MAX_VALUE));
        }
        FeedStatus feeds = live.publish().join().feeds();
        assertThat(feeds.lateShare()).isCloseTo(0.68, within(0.05));
        assertThat(Duration.ofMillis(feeds.unseenDelayMillis())).isBetween(Duration.ofDays(24), Duration.ofDays(28));
        assertThat(Rows.predict(live, "{'shop':'slow'}")).isCloseTo(0.1, within(0.015));
        assertThat(Rows.predict(live, "{'shop':'fast'}")).isCloseTo(0.1, within(0.015));
    }

    @ParameterizedTest
    @CsvSource({"1600000000, 1, before the row's own time", "soon, 1, sold_at", "1700000001, -5, amount"})
    void aBadCellIsRefusedWithItsLine(String soldAt, String amount, String saying) throws IOException {
        Path log = Files.writeString(
                folder.resolve("bad.csv"),
                "at,shop,sold_at,amount\n1700000000,a,,\n1700000000,a," + soldAt + "," + amount + "\n");
        Cli run = Cli.run("replay", log, "--time", "at", "--outcome-time", "sold_at", "--value", "amount");

        assertThat(run.status()).isOne();
        assertThat(run.err()).contains("line 3", saying);
    }
}
