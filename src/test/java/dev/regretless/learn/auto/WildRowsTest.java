package dev.regretless.learn.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.Tags;
import dev.regretless.format.row.Format;
import dev.regretless.learn.math.Logistic;
import dev.regretless.model.Model;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One row of any size must leave alone the rows that share no category with it. Each is judged against a twin. */
@Tag("slow")
class WildRowsTest {
    private static final List<String> WILD_ROWS = List.of(
            "{'features':{'ad':'other','x':5.5},'clicks':0,'impressions':100000}",
            "{'features':{'ad':'a0','x':5.5},'clicks':0,'impressions':1000000000}",
            "{'features':{'ad':'a0','site':'s0','x':5.5},'clicks':1000000000,'impressions':1000000000}",
            "{'features':{},'clicks':900,'impressions':1000}",
            "{'features':{'ad':'a0','x':5.5},'label':1,'weight':1000000}",
            "{'features':{'ad':'other','x':5.5},'label':0,'weight':1000000}",
            "{'features':{'ad':'a0','x':1e6},'label':0}",
            "{'features':{'ad':'a0','x':-1e9},'label':1}");

    private static String traffic(SplittableRandom random, int rows) {
        return Stream.generate(() -> {
                    int ad = random.nextInt(20);
                    double x = random.nextDouble(10);
                    boolean click = random.nextDouble() < Logistic.sigmoid(-4.5 + 0.05 * ad + 0.3 * x);
                    return Rows.json(
                            "{'features':{'ad':'a%d','site':'s%d','x':%f},'label':%b}",
                            ad, random.nextInt(4), x, click);
                })
                .limit(rows)
                .collect(Collectors.joining("\n"));
    }

    private static double[] prices(Model model) {
        return Stream.of("'a3','x':1", "'a10','x':5", "'a19','x':9", "'new','x':5")
                .mapToDouble(row -> Rows.predict(model, "{'site':'s1','ad':" + row + "}"))
                .toArray();
    }

    @ParameterizedTest
    @CsvSource({"auto, 2000", "auto, 20000", "numeric, 2000", "numeric, 20000", "scaled, 2000", "scaled, 20000"})
    void fiftyRowsLaterNoOtherPriceHasMovedByAFifth(String kind, int rows) throws IOException {
        for (int seed = 0; seed < 4; seed++) {
            var random = new SplittableRandom(seed);
            var twin = new Model(Rows.settings("{'features':{'fields':{'x':'%s'}},'regret':{'window':1}}", kind));
            Rows.train(twin, Format.JSONL, traffic(random, rows));
            Model before = Rows.restarted(twin);
            String later = traffic(random, 50);
            Rows.train(twin, Format.JSONL, later);
            for (String wild : WILD_ROWS) {
                Model model = Rows.restarted(before);

                Rows.train(model, Format.JSONL, Rows.json(wild) + "\n" + later);

                double[] expected = prices(twin);
                double[] moved = prices(model);
                Arrays.setAll(moved, at -> moved[at] / expected[at]);
                assertThat(moved).as("%s, seed %d", wild, seed).containsExactly(new double[] {1, 1, 1, 1}, within(0.2));
            }
        }
    }

    @Test
    void aRowOfTotalsStillTeachesItsOwnCategory() {
        var model = new Model(Rows.settings("{}"));
        var random = new SplittableRandom(1);
        Rows.train(model, Format.JSONL, traffic(random, 20_000));

        double before = prices(model)[3];

        Rows.train(
                model, Format.JSONL, Rows.json("{'features':{'ad':'new','x':5.5},'clicks':100,'impressions':10000}"));
        Rows.train(model, Format.JSONL, traffic(random, 5000));

        assertThat(before).isGreaterThan(0.06);
        assertThat(prices(model)[3]).isBetween(0.005, 0.03);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rowsOfFifteenThousandUselessFeaturesDoLittleHarm(boolean numbers) {
        var auto = new Auto(Constants.RELEASED, true, true, true, 1 << 26);
        var random = new SplittableRandom(1);
        double loss = 0;
        for (int t = 0; t < 300; t++) {
            var x = new Features();
            for (int f = 0; f < 15_000; f++) {
                x.add(
                        Hashes.pair(f + 2, numbers ? 0 : random.nextInt(2)),
                        Tags.of(1L << 40, numbers ? Tags.NUMERIC : Tags.CATEGORY),
                        numbers ? random.nextDouble() : 1);
            }
            boolean click = random.nextBoolean();
            loss += Logistic.loss(auto.learn(x, click, 1), click) / 300;
        }
        assertThat(loss).isLessThan(1.1 * Math.log(2));
    }
}
