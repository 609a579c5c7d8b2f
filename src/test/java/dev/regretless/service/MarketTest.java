package dev.regretless.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Feed;
import dev.regretless.feature.InputLimits;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.support.Following;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Auctions whose winners are shown and learned, so that what the model picks decides what it sees. */
class MarketTest extends LocalEngine {
    private static final ServiceLimits LIMITS =
            new ServiceLimits(InputLimits.DEFAULT, new RequestLimits(50_000, 100, 1_000_000), 1 << 25, 1 << 24, 1);
    private static final int OLD = 10;
    private static final int NEW = 20;

    private final PredictionService predictions = new PredictionService(
            LIMITS,
            new ServiceMeters() {
                @Override
                public void predicted(String model, int probabilities) {}

                @Override
                public void partsChanged() {}
            },
            new Catalogs(1 << 26),
            Following::noChild);

    private record Outcome(long newShown, double revenue) {}

    private Prediction predict(LiveModel model, String json, Object... values) throws IOException {
        return predictions.predict(model, Rows.json(json, values).getBytes(UTF_8), RowOptions.of(RowFormat.JSON));
    }

    private LiveModel model(String name) throws IOException {
        engine.create(name, Map.of("memory", "8MiB"));
        return engine.model(name);
    }

    /**
     * The old campaigns have the higher click rates, and the new ones bid more for theirs. So on average the two are
     * worth the same, and the best campaign is a new one.
     */
    private Outcome market(int seed, boolean explore) throws IOException {
        var random = new Random(seed);
        double[] rates = IntStream.range(0, OLD + NEW)
                .mapToDouble(c -> (c < OLD ? 0.06 : 0.04) * Math.exp(0.5 * random.nextGaussian()))
                .toArray();
        IntToDoubleFunction bid = c -> c < OLD ? 1 : 1.5;
        IntFunction<String> shown =
                c -> Rows.json("{'features':{'campaign':'c%d'},'label':%b}", c, random.nextDouble() < rates[c]);
        LiveModel model = model("m" + seed + explore);
        model.send(Rows.event(
                Feed.EXAMPLES,
                IntStream.range(0, 20_000).mapToObj(i -> shown.apply(i % OLD)).toList()));

        String candidates = IntStream.range(0, OLD + NEW)
                .mapToObj(
                        c -> Rows.json("{'id':%d,'bid':%s,'features':{'campaign':'c%d'}}", c, bid.applyAsDouble(c), c))
                .collect(Collectors.joining(","));
        var winners = new ArrayList<Integer>();
        for (int batch = 0; batch < 100; batch++) {
            for (int auction = 0; auction < 100; auction++) {
                var answer = (Prediction.Candidates)
                        predict(model, "{'candidates':[%s],'top':1,'explore':%b}", candidates, explore);
                winners.add(((Number) answer.ids().get(0)).intValue());
            }
            model.send(Rows.event(
                    Feed.EXAMPLES,
                    winners.subList(100 * batch, winners.size()).stream()
                            .map(shown::apply)
                            .toList()));
        }
        return new Outcome(
                winners.stream().filter(c -> c >= OLD).distinct().count(),
                winners.stream()
                        .mapToDouble(c -> rates[c] * bid.applyAsDouble(c))
                        .sum());
    }

    @Test
    @Tag("slow")
    void newCampaignsWithFairBidsGetImpressionsAndExploringEarnsMore() throws IOException {
        // In any one market, greed may be lucky.
        double greedy = 0;
        double exploring = 0;
        for (int seed = 1; seed <= 5; seed++) {
            Outcome outcome = market(seed, true);

            assertThat(outcome.newShown).isEqualTo(NEW);
            exploring += outcome.revenue;
            greedy += market(seed, false).revenue;
        }
        assertThat(exploring).isGreaterThan(greedy);
    }

    @Test
    void topGoesByBidTimesProbabilityAndEveryCandidateNeedsABid() throws IOException {
        LiveModel model = model("m");
        model.send(Rows.event(Feed.EXAMPLES, Rows.examples(0, 3000)));
        String both = "'candidates':[{'id':'likely','bid':%s,'features':{'ad':'a0'}},"
                + "{'id':'dear','bid':%s,'features':{'ad':'a1'}}]";

        var plain = (Prediction.Candidates) predict(model, "{" + both + ",'top':2}", null, null);
        var bids = (Prediction.Candidates) predict(model, "{" + both + ",'top':2}", 1, 20);
        assertThat(plain.ids()).containsExactly("likely", "dear");
        assertThat(plain.values()).isEmpty();
        assertThat(bids.ids()).containsExactly("dear", "likely");
        assertThat(bids.values()).containsExactly(20 * plain.probabilities()[1], plain.probabilities()[0]);
        for (int draw = 0; draw < 50; draw++) {
            var exploring = (Prediction.Candidates) predict(model, "{" + both + ",'explore':true}", 1, 200);
            assertThat(exploring.ids()).containsExactly("dear", "likely");
        }
        assertThatThrownBy(() -> predict(model, "{" + both + "}", 1, null)).hasMessageContaining("every candidate");
        assertThatThrownBy(() -> predict(model, "{" + both + "}", 1, -1))
                .hasMessageContaining("candidate 2")
                .hasMessageContaining("from 0");
    }

    /** The recipe of docs/integrating.md. The two ads are equally good, and one is nearly always shown on top. */
    @Test
    void learningThePositionAndAskingAtAFixedOneRemovesItsBias() throws IOException {
        var random = new Random(8);
        List<String> log = Stream.generate(() -> {
                    boolean first = random.nextBoolean();
                    int position = first == random.nextDouble() < 0.9 ? 1 : 2;
                    return Rows.json(
                            "{'features':{'ad':'%s','position':%d},'label':%b}",
                            first ? "a" : "b", position, random.nextDouble() < (position == 1 ? 0.12 : 0.04));
                })
                .limit(40_000)
                .toList();
        LiveModel with = model("with");
        LiveModel without = model("without");
        with.send(Rows.event(Feed.EXAMPLES, log));
        without.send(Rows.event(
                Feed.EXAMPLES,
                log.stream()
                        .map(row -> row.replaceFirst(",\"position\":\\d", ""))
                        .toList()));

        String auction = "{'features':{'position':1},"
                + "'candidates':[{'id':1,'features':{'ad':'a'}},{'id':2,'features':{'ad':'b'}}]}";
        assertThat(((Prediction.Candidates) predict(with, auction)).probabilities())
                .containsExactly(new double[] {0.12, 0.12}, within(0.02));
        assertThat(((Prediction.Candidates) predict(without, auction)).probabilities()[1])
                .isLessThan(0.06);
    }

    @Test
    void whenExploringCandidatesThatTieTakeTurns() throws IOException {
        LiveModel model = model("m");
        var winners = new HashSet<Object>();
        for (int draw = 0; draw < 200; draw++) {
            var answer = (Prediction.Candidates) predict(
                    model,
                    "{'candidates':[{'id':'a','features':{'ad':'a'}},{'id':'b','features':{'ad':'b'}},"
                            + "{'id':'c','features':{'ad':'c'}}],'top':1,'explore':true}");
            winners.add(answer.ids().get(0));
        }
        assertThat(winners).containsExactlyInAnyOrder("a", "b", "c");
    }
}
