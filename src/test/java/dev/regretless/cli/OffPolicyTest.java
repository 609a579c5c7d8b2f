package dev.regretless.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.support.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** {@code replay --propensity --action}, on logs whose best policy is known. */
class OffPolicyTest {
    /** By site and ad. The best choices have a mean of 0.2. */
    private static final double[][] RATES = {{0.03, 0.05, 0.25}, {0.03, 0.15, 0.02}};

    /** The logging policy likes the worst ad. */
    private static final double[] PROPENSITIES = {0.6, 0.3, 0.1};

    private static final String CROSSED = "{\"features\":{\"crosses\":[[\"site\",\"ad\"]]}}";

    @TempDir
    Path folder;

    private Path log(long seed, int rows, double misstated) throws IOException {
        var random = new SplittableRandom(seed);
        var text = new StringBuilder("click,site,ad,chance\n");
        for (int row = 0; row < rows; row++) {
            int site = random.nextInt(2);
            double drawn = random.nextDouble();
            int ad = drawn < 0.6 ? 0 : drawn < 0.9 ? 1 : 2;
            text.append(random.nextDouble() < RATES[site][ad] ? 1 : 0)
                    .append(",s" + site + ",a" + ad + ",")
                    .append(PROPENSITIES[ad] * misstated)
                    .append('\n');
        }
        return Files.writeString(folder.resolve("log.csv"), text);
    }

    private static Cli replay(Path log, String... more) {
        return Cli.run(Stream.concat(
                        Stream.of("replay", log, "--propensity", "chance", "--action", "ad", "--settings", CROSSED),
                        Stream.of(more))
                .toArray());
    }

    @Test
    @Tag("slow")
    void theIntervalCoversTheBestPolicysRateNineTimesInTen() throws IOException {
        int covered = 0;
        for (int seed = 0; seed < 40; seed++) {
            JsonNode estimate = replay(log(seed, 20_000, 1), "--json").json().path("offPolicy");
            double lower = estimate.path("lower").asDouble();
            double upper = estimate.path("upper").asDouble();

            assertThat(estimate.path("unsupported").isNull()).isTrue();
            assertThat(upper - lower).isLessThan(0.04);
            assertThat(estimate.path("loggedClickRate").asDouble()).isLessThan(0.08);
            // Kish's count is n / E[1/p], and the best choices have the propensities 0.1 and 0.3.
            assertThat(estimate.path("effectiveSampleSize").asDouble()).isCloseTo(3000, withinPercentage(10));
            covered += lower <= 0.2 && 0.2 <= upper ? 1 : 0;
        }
        assertThat(covered).isGreaterThanOrEqualTo(36);
    }

    @Test
    void aLogThatCannotSupportAnEstimateIsSaidNotTo() throws IOException {
        assertThat(replay(log(1, 200, 1)).err()).contains("count for only");
        assertThat(replay(log(1, 20_000, 0.5)).err()).contains("times as often as the propensities say");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1.01", "-0.1", "NaN", "half", ""})
    void aPropensityOutsideItsRangeIsABadRow(String chance) throws IOException {
        Path log = log(1, 100, 1);
        Files.writeString(log, "0,s0,a0," + chance + "\n", StandardOpenOption.APPEND);

        assertThat(replay(log).err()).contains("102", "chance");
        assertThat(replay(log, "--skip-invalid", "--json")
                        .json()
                        .path("examples")
                        .asInt())
                .isEqualTo(100);
    }
}
