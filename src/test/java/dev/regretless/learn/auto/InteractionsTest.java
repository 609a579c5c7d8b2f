package dev.regretless.learn.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.InputLimits;
import dev.regretless.feature.Tags;
import dev.regretless.feature.ValueListener;
import dev.regretless.format.row.Format;
import dev.regretless.learn.Interactions;
import dev.regretless.learn.Learner;
import dev.regretless.learn.math.Logistic;
import dev.regretless.model.Model;
import dev.regretless.predict.Predictor;
import dev.regretless.support.HashedLog;
import dev.regretless.support.Rows;
import dev.regretless.support.SimulatedLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Found crosses and factors, on small logs whose interactions are known. */
class InteractionsTest {
    private static final String HABIT = new SimulatedLog(SimulatedLog.Kind.HABIT, 30_000, 100, 400, 2).csv();
    private static final String TASTE = new SimulatedLog(SimulatedLog.Kind.TASTE, 50_000, 100, 100, 2).csv();
    private static final String CONTEXT = "'user':'v1','age':'v1','hour':'v2','device':'v0','city':'v3'";

    private static Model habit;
    private static Model taste;

    @BeforeAll
    static void train() {
        habit = trained("{}", HABIT);
        taste = trained("{'features':{'intercept':false}}", TASTE);
    }

    private static Model trained(String settings, String csv) {
        var model = new Model(Rows.settings(settings));
        Rows.train(model, Format.CSV, csv);
        return model;
    }

    private static int field(String name) {
        return Tags.of(Hashes.of(name), 0);
    }

    private static Interactions found(Model model) {
        return model.status().interactions().found();
    }

    private static double loss(Model model) {
        return model.status().tally().total().loss();
    }

    /** Reads a row that is not yet sorted, as the service does. */
    private static Features features(Model model, String members) {
        var hasher = new FeatureHasher(model.status().settings().features(), InputLimits.DEFAULT);
        var x = new Features();
        x.keepNames();
        Rows.document("{" + members + "}").forEach((name, values) -> {
            for (String value : values.toString().split(" ", -1)) {
                hasher.addValue(x, hasher.field(name.toString()), ValueListener.ALONE, value, Decimal.Syntax.LENIENT);
            }
        });
        hasher.finish(x, false);
        return x;
    }

    @Test
    void theOneTrueCrossIsFoundAndGainsNearlyWhatNamingItDoes() {
        Interactions.Cross best = found(habit).crosses().get(0);
        assertThat(List.of(best.firstField(), best.secondField()))
                .containsExactlyInAnyOrder(field("user"), field("item"));
        double without = loss(trained("{'learner':{'interactions':false}}", HABIT));
        double named =
                loss(trained("{'learner':{'interactions':false},'features':{'crosses':[['user','item']]}}", HABIT));
        assertThat(without - loss(habit)).isGreaterThan(0.8 * (without - named)).isGreaterThan(0.08 * without);
        assertThat(best.gain()).isBetween(0.05, 0.2);
    }

    @Test
    void factorsLearnTastesFromTheTwoFieldsThatHaveThem() {
        assertThat(found(taste).factors().active()).isTrue();
        assertThat(found(taste).factors().fields()).hasSizeGreaterThan(1);
        assertThat(found(taste).factors().fields().subList(0, 2))
                .containsExactlyInAnyOrder(field("user"), field("item"));
        assertThat(loss(taste))
                .isLessThan(0.95
                        * loss(trained("{'learner':{'interactions':false},'features':{'intercept':false}}", TASTE)));
    }

    @Test
    void whereNothingInteractsNothingIsFoundAndTheSearchChangesNoPrediction() {
        String additive = new SimulatedLog(SimulatedLog.Kind.ADDITIVE, 40_000, 300, 200, 2).csv();
        Model model = trained("{}", additive);
        assertThat(found(model).crosses()).isEmpty();
        assertThat(found(model).factors().active()).isFalse();
        assertThat(loss(model)).isEqualTo(loss(trained("{'learner':{'interactions':false}}", additive)));
    }

    @Test
    void whatStopsPayingIsDroppedAndCanComeBack() {
        Learner auto = new Auto(Constants.RELEASED, true, true, true, 1 << 22);
        var random = new SplittableRandom(4);
        List<Boolean> anyInUse = new ArrayList<>();
        for (double strength : new double[] {1, 0, 1}) {
            for (int t = 0; t < (strength > 0 ? 20_000 : 100_000); t++) {
                int a = random.nextInt(6);
                int b = random.nextInt(6);
                var x = new Features();
                x.add(Hashes.pair(1, a), field("a"), 1);
                x.add(Hashes.pair(2, b), field("b"), 1);
                auto.learn(
                        x, random.nextDouble() < Logistic.sigmoid(0.4 * (a - b) + strength * ((a + b) % 2 - 0.5)), 1);
            }
            Interactions now = auto.interactions().orElseThrow();
            anyInUse.add(!now.crosses().isEmpty() || now.factors().active());
        }
        assertThat(anyInUse).containsExactly(true, false, true);
    }

    @Test
    void aCandidateScoresAsItsWholeRowDoes() {
        for (Model model : List.of(habit, taste)) {
            for (String shared : List.of(CONTEXT, "'hour':'v2'", "'user':'v1 v2 v3','item':'v4'")) {
                // They fill several blocks, and one in 13 has a field of the context, so that it is scored whole.
                List<String> candidates = IntStream.range(0, 150)
                        .mapToObj(item -> (shared.contains("item") ? "" : "'item':'v" + item + " v7',")
                                + (shared.contains("user") ? "" : "'user':'v2',")
                                + (item % 13 == 0 && shared.equals("'hour':'v2'") ? "'HOUR':'v3'," : "") + "'slot':'v"
                                + item % 6 + "'")
                        .toList();
                double[] probabilities = Rows.auction(
                        model,
                        features(model, shared),
                        Rows.block(candidates.stream().map(own -> features(model, own))),
                        false);
                for (int i = 0; i < probabilities.length; i++) {
                    assertThat(Math.log(probabilities[i] / (1 - probabilities[i])))
                            .isCloseTo(
                                    model.predictor().logit(features(model, shared + "," + candidates.get(i))),
                                    within(1e-9));
                }
            }
        }
    }

    @Test
    void anExplanationNamesThemAndWithoutAnInterceptIsTheWholeLogit() {
        assertThat(found(taste).crosses()).isNotEmpty();
        List<Predictor.Explanation> all = IntStream.range(0, 20)
                .mapToObj(item -> taste.predictor().explain(features(taste, CONTEXT + ",'item':'v" + item + "'")))
                .toList();
        assertThat(all).allSatisfy(explanation -> assertThat(explanation.bias()).isCloseTo(0, within(1e-9)));
        assertThat(all.stream()
                        .flatMap(explanation -> explanation.contributions().stream())
                        .filter(part -> Math.abs(part.share()) > 0.2))
                .anyMatch(part -> part.field().equals("(factors)"))
                .anyMatch(part -> part.field().matches("user x item|item x user")
                        && part.value().contains("v1"));
    }

    @Test
    void explorationIsWiderForAPairThatHasNeverMet() {
        Learner withCross = new Auto(Constants.RELEASED, true, true, true, 1 << 24);
        Learner without = new Auto(Constants.RELEASED, true, false, true, 1 << 24);
        HashedLog log = HashedLog.of("habit", HABIT);
        log.progressiveLoss(withCross);
        log.progressiveLoss(without);
        Features unmet = features(habit, "'user':'v99','item':'v399'");
        assertThat(withCross.variance(unmet)).isGreaterThan(2 * without.variance(unmet));
    }

    @Test
    void aFieldThatWasNeverLearnedMovesNothing() {
        for (Model model : List.of(habit, taste)) {
            String row = "{" + CONTEXT + ",'item':'v3'";
            assertThat(Rows.predict(model, row + ",'itme':'v3','price':12}")).isEqualTo(Rows.predict(model, row + "}"));
        }
    }

    @Test
    void norDoesItOnceThereAreMoreFieldsThanCoordinates() {
        String header = IntStream.range(0, 200).mapToObj(field -> ",f" + field).collect(Collectors.joining());
        Model model = trained(
                "{}", "click" + header + "\n" + ("1" + ",a".repeat(200) + "\n0" + ",b".repeat(200) + "\n").repeat(20));
        assertThat(Rows.predict(model, "{'f0':'a','other':'a'}")).isEqualTo(Rows.predict(model, "{'f0':'a'}"));
        for (int field = 1; field < 200; field++) {
            assertThat(Rows.predict(model, "{'f0':'a','f" + field + "':'b'}"))
                    .isNotEqualTo(Rows.predict(model, "{'f0':'a'}"));
        }
    }

    @Test
    void aResumedRunEqualsAnUnbrokenOneAndPredictsWhatItLearnsWithinTheSmallestCap() throws IOException {

        var model = new Model(Rows.settings("{'memory':'1MiB'}"));
        List<Example> rows = Rows.read(
                model.status().settings(),
                Format.CSV,
                new SimulatedLog(SimulatedLog.Kind.HABIT, 17_000, 60, 60, 2).csv());
        int split = rows.size() - 3000;
        rows.subList(0, split).forEach(row -> Rows.take(model, row));
        Interactions found = model.publish().interactions().found();
        assertThat(found.crosses()).isNotEmpty();
        assertThat(found.factors().active()).isTrue();
        Model resumed = Rows.restarted(model);
        for (Example row : rows.subList(split, rows.size())) {
            double predicted = resumed.predictor().probability(row.features().copy());
            assertThat(List.of(Rows.take(model, row), Rows.take(resumed, row))).containsOnly(predicted);
        }
        assertThat(resumed.stateChecksum()).isEqualTo(model.stateChecksum());
    }

    @Test
    void everyPartStaysWithinACapThatIsLoweredWhileItRuns() {
        Learner auto = new Auto(Constants.RELEASED, true, true, true, 1 << 26);
        HashedLog log = HashedLog.of("wide", new SimulatedLog(SimulatedLog.Kind.HABIT, 30_000, 3000, 40_000, 2).csv());
        log.progressiveLoss(auto);
        assertThat(auto.table().bytes()).isGreaterThan(3 << 20);
        auto.table().limit(1 << 20);
        assertThat(auto.table().bytes()).isLessThanOrEqualTo(1 << 20);
        log.progressiveLoss(auto);
        assertThat(auto.table().bytes()).isBetween(1L << 19, 1L << 20);
    }
}
