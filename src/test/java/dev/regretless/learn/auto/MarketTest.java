package dev.regretless.learn.auto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.RowBlock;
import dev.regretless.feature.Tags;
import dev.regretless.learn.SharedContext;
import dev.regretless.learn.math.Logistic;
import dev.regretless.predict.Exploration;
import dev.regretless.predict.RowExpander;
import dev.regretless.support.Rows;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A closed market, in which a policy learns only from the ads that it chose. Campaigns start and stop, an auction has
 * twenty candidates for three slots, and labels come 600 impressions late. Earnings are in percent of an oracle's.
 */
class MarketTest {
    private static final int SEEDS = 20;
    private static final int IMPRESSIONS = 90_000;
    private static final int CAMPAIGNS = 260;
    private static final int CANDIDATES = 20;
    private static final int SLOTS = 3;
    private static final int SITES = 8;
    private static final int CATEGORIES = 8;
    private static final int LAG = 600;
    private static final RowExpander INTERCEPT =
            new RowExpander(Rows.settings("{}").features());

    private enum Policy {
        ORACLE,
        SMOOTHED_COUNT,
        GREEDY,
        EXPLORING
    }

    /** It runs between two shares of the whole time. */
    private record Campaign(int id, double start, double end, double quality, double bid) {}

    private record Impression(Campaign ad, Features x, boolean click, double served) {}

    private static final class Market {
        private final SplittableRandom world;
        private final SplittableRandom chance;

        /** Each campaign has the same luck under every policy, which makes their differences far less noisy. */
        private final List<SplittableRandom> luck;

        private final Policy policy;
        private final double[] affinity;
        private final List<Campaign> campaigns;
        private final Auto auto = new Auto(Constants.RELEASED, true, true, true, 1 << 24);
        private final Deque<Impression> waiting = new ArrayDeque<>();

        /** For each campaign, and last for all together. */
        private final double[] clicks = new double[CAMPAIGNS + 1];

        private final double[] showings = new double[CAMPAIGNS + 1];

        Market(int seed, Policy policy, boolean launches) {
            this.policy = policy;
            world = new SplittableRandom(seed);
            chance = world.split();
            luck = Stream.generate(world::split).limit(CAMPAIGNS).toList();
            affinity = DoubleStream.generate(() -> 0.4 * world.nextGaussian())
                    .limit(SITES * CATEGORIES)
                    .toArray();
            campaigns = IntStream.range(0, CAMPAIGNS)
                    .mapToObj(id -> campaign(id, launches))
                    .toList();
        }

        /** With launches, the first campaigns never stop, and one in eight of the later ones is far better. */
        private Campaign campaign(int id, boolean launches) {
            boolean first = id < 50;
            double start = first ? 0 : world.nextDouble();
            double end = first && launches ? 1 : start + world.nextDouble(0.1, 0.6);
            double edge = !launches ? 0 : first ? 0.5 : id % 8 == 0 ? 1.2 : 0;
            return new Campaign(
                    id, start, end, -3.3 + edge + 0.5 * world.nextGaussian(), Math.exp(0.3 * world.nextGaussian()));
        }

        double earnings() {
            double earned = 0;
            for (int shown = 0; shown < IMPRESSIONS; shown += SLOTS) {
                int site = world.nextInt(SITES);
                List<Campaign> ranked = rank(candidates((double) shown / IMPRESSIONS), site);
                for (int slot = 0; slot < SLOTS; slot++) {
                    Campaign ad = ranked.get(slot);
                    Features x = row(ad, site, slot);
                    earned += rate(ad, site, slot) * ad.bid;
                    waiting.add(new Impression(
                            ad,
                            x,
                            luck.get(ad.id).nextDouble() < rate(ad, site, slot),
                            Logistic.sigmoid(auto.logit(x))));
                }
                while (waiting.size() > LAG) {
                    learn(waiting.poll());
                }
            }
            return earned;
        }

        private List<Campaign> candidates(double time) {
            List<Campaign> live = campaigns.stream()
                    .filter(ad -> ad.start <= time && time < ad.end)
                    .toList();
            return world.ints(0, live.size())
                    .distinct()
                    .limit(Math.min(CANDIDATES, live.size()))
                    .mapToObj(live::get)
                    .toList();
        }

        private List<Campaign> rank(List<Campaign> candidates, int site) {
            double[] scores = policy == Policy.EXPLORING
                    ? explore(candidates, site)
                    : candidates.stream()
                            .mapToDouble(ad -> ad.bid * price(ad, site))
                            .toArray();
            double[] values = new double[CAMPAIGNS];
            IntStream.range(0, scores.length).forEach(at -> values[candidates.get(at).id] = scores[at]);
            return candidates.stream()
                    .sorted(Comparator.comparingDouble(ad -> -values[ad.id]))
                    .toList();
        }

        /** A row's first two features are the candidate's own. */
        private double[] explore(List<Campaign> candidates, int site) {
            Features whole = row(candidates.get(0), site, 0);
            var context = new Features();
            context.addRange(whole, 2, whole.size());
            var own = new RowBlock(0);
            for (Campaign ad : candidates) {
                own.features().addRange(row(ad, site, 0), 0, 2);
                own.endRow();
            }
            SharedContext auction = auto.sharing(context);
            var folded = new SharedContext.Folded[own.rows()];
            double[] means = new double[own.rows()];
            double[] deviations = new double[own.rows()];
            auction.fold(own, folded);
            auction.score(folded, means, deviations);
            for (int at = 0; at < means.length; at++) {
                double p = Logistic.sigmoid(means[at]);
                means[at] = Math.log(candidates.get(at).bid * p);
                deviations[at] = (1 - p) * Math.sqrt(deviations[at]);
            }
            return new Exploration(means, deviations).draw(chance).scores();
        }

        private double price(Campaign ad, int site) {
            return switch (policy) {
                case ORACLE -> rate(ad, site, 0);
                case SMOOTHED_COUNT ->
                    (clicks[ad.id] + 100 * (clicks[CAMPAIGNS] + 1) / (showings[CAMPAIGNS] + 30))
                            / (showings[ad.id] + 100);
                case GREEDY, EXPLORING -> Logistic.sigmoid(auto.logit(row(ad, site, 0)));
            };
        }

        private void learn(Impression due) {
            if (policy == Policy.GREEDY || policy == Policy.EXPLORING) {
                auto.learn(due.x, due.click, 1, due.served);
            }
            for (int of : new int[] {due.ad.id, CAMPAIGNS}) {
                clicks[of] += due.click ? 1 : 0;
                showings[of]++;
            }
        }

        private double rate(Campaign ad, int site, int slot) {
            return Logistic.sigmoid(ad.quality + affinity[site * CATEGORIES + ad.id % CATEGORIES] - 0.4 * slot);
        }
    }

    private static Features row(Campaign ad, int site, int slot) {
        var x = new Features();
        int[] values = {ad.id, ad.id % CATEGORIES, site, slot};
        for (int field = 0; field < values.length; field++) {
            x.add(Hashes.pair(field + 2, values[field]), Tags.of((field + 2L) << 40, Tags.CATEGORY), 1);
        }
        return INTERCEPT.expand(x);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void theDefaultBeatsASmoothedCountAndExploringPaysWhereGoodAdsAreLaunched(boolean launches) {
        var earned = new EnumMap<Policy, Double>(Policy.class);
        for (Policy policy : Policy.values()) {
            double sum = IntStream.range(0, SEEDS)
                    .parallel()
                    .mapToDouble(seed -> new Market(seed, policy, launches).earnings())
                    .sum();
            earned.put(policy, sum);
        }
        double point = earned.get(Policy.ORACLE) / 100;

        assertThat(earned.get(Policy.GREEDY)).isGreaterThan(earned.get(Policy.SMOOTHED_COUNT));
        assertThat(earned.get(Policy.EXPLORING)).isGreaterThan(earned.get(Policy.GREEDY) - (launches ? 0 : 2 * point));
    }
}
