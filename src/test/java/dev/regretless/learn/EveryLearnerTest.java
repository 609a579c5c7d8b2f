package dev.regretless.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.InputLimits;
import dev.regretless.feature.Tags;
import dev.regretless.feature.ValueListener;
import dev.regretless.format.row.Format;
import dev.regretless.input.Options;
import dev.regretless.learn.math.Logistic;
import dev.regretless.model.Model;
import dev.regretless.predict.LearnerType;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The checks that hold for every learner. A new {@link LearnerType} is found by itself. */
class EveryLearnerTest {
    static Stream<String> learners() {
        Stream<String> types = Stream.of(LearnerType.values()).map(type -> "'type':'" + Options.spelling(type) + "'");
        return Stream.concat(
                types,
                Stream.of(
                        "'type':'auto','interactions':false",
                        "'type':'ftrl','l1':1",
                        "'type':'ftrl','halfLife':2000",
                        "'type':'ons','projection':'exact','radius':1.5",
                        "'type':'ons','average':true",
                        "'type':'ogd','average':true",
                        "'type':'ons','step':'theory','radius':2",
                        "'type':'ftal','step':'theory','radius':2",
                        "'type':'ogd','step':'theory','radius':2"));
    }

    private static Model model(String learner) {
        return new Model(Rows.settings("{'learner':{" + learner + "},'memory':'1MiB','regret':{'window':500}}"));
    }

    /** Rows whose true logit is 1.5x, beside fields that tell nothing. */
    private static List<String> rows(String learner, int count) {
        var random = new SplittableRandom(7);
        return Stream.generate(() -> {
                    int x = random.nextInt(3) - 1;
                    String others = learner.contains("1d")
                            ? ""
                            : " |site s" + random.nextInt(20) + " |user u" + random.nextInt(100_000);
                    return (random.nextDouble() < Logistic.sigmoid(1.5 * x) ? "1" : "-1") + " |n x:" + x + others;
                })
                .limit(count)
                .toList();
    }

    private static double[] train(Model model, List<String> rows) {
        double[] scores = Rows.train(model, Format.VW, String.join("\n", rows));
        // An undefined logit is served as 0.5, which would pass most of these checks.
        assertThat(model.undefinedLogits().count()).as("undefined logits").isZero();
        return scores;
    }

    @ParameterizedTest
    @MethodSource("learners")
    void aResumedRunEqualsAnUnbrokenOne(String learner) throws IOException {
        List<String> rows = rows(learner, 10_000);
        Model unbroken = model(learner);
        double[] scores = train(unbroken, rows);
        Model first = model(learner);
        train(first, rows.subList(0, 5000));
        Model resumed = Rows.restarted(first);
        assertThat(train(resumed, rows.subList(5000, 10_000))).isEqualTo(Arrays.copyOfRange(scores, 5000, 10_000));
        assertThat(resumed.stateChecksum()).isEqualTo(unbroken.stateChecksum()).isNotEqualTo(first.stateChecksum());
    }

    @ParameterizedTest
    @MethodSource("learners")
    void theOrderOfFeaturesIsIrrelevant(String learner) {
        List<String> rows = rows(learner, 1000);
        List<String> turned = rows.stream()
                .map(row -> row.replaceFirst("( \\|n \\S+)(.*)", "$2$1"))
                .toList();
        assertThat(train(model(learner), turned)).isEqualTo(train(model(learner), rows));
    }

    @ParameterizedTest
    @MethodSource("learners")
    void predictingChangesNothingAndGivesWhatLearningScores(String learner) {
        Model asked = model(learner);
        Model quiet = model(learner);
        for (String row : rows(learner, 300)) {
            double predicted = train(asked, List.of(row.substring(row.indexOf('|'))))[0];
            assertThat(train(asked, List.of(row))[0]).isEqualTo(predicted);
            train(quiet, List.of(row));
        }
        assertThat(asked.stateChecksum()).isEqualTo(quiet.stateChecksum());
    }

    @ParameterizedTest
    @MethodSource("learners")
    void theStateStaysFiniteOnExtremeInput(String learner) throws IOException {
        var random = new SplittableRandom(3);
        List<String> sizes =
                learner.contains("1d") ? List.of("1", "-1") : List.of("1e9", "-1e9", "1e-300", "1", "4e-324");
        Supplier<String> size = () -> sizes.get(random.nextInt(sizes.size()));
        List<String> rows = Stream.generate(() ->
                        random.nextInt(2) + " " + List.of("1e6", "1e-300", "1").get(random.nextInt(3)) + " "
                                + (random.nextInt(9) == 0 ? size.get() : "0") + " |n x:" + size.get()
                                + (learner.contains("1d")
                                        ? ""
                                        : " y:" + size.get() + " |c:" + size.get() + " a" + random.nextInt(3)))
                .limit(5000)
                .toList();
        Model model = model(learner);
        assertThat(DoubleStream.of(train(model, rows))).hasSize(5000).allMatch(p -> p > 0 && p < 1);

        // Reading refuses any number that is not finite.
        assertThat(Rows.restarted(model).stateChecksum()).isEqualTo(model.stateChecksum());
    }

    @ParameterizedTest
    @MethodSource("learners")
    void itLearnsAPlantedModel(String learner) {
        Model model = model(learner);
        train(model, rows(learner, 30_000));
        for (int x = -1; x <= 1; x++) {
            String row = "|n x:" + x + (learner.contains("1d") ? "" : " |site s3 |user new");
            assertThat(train(model, List.of(row))[0]).isCloseTo(Logistic.sigmoid(1.5 * x), within(0.07));
        }
    }

    @ParameterizedTest
    @MethodSource("learners")
    void withoutAnInterceptTheContributionsAreTheWholeLogit(String learner) {
        var model = new Model(Rows.settings("{'learner':{" + learner + "},'features':{'intercept':false}}"));
        train(model, rows(learner, 3000));
        var hasher = new FeatureHasher(model.status().settings().features(), InputLimits.DEFAULT);
        var row = new Features();
        row.keepNames();
        hasher.addNamedValue(row, hasher.field("n"), new byte[] {'x'}, 0, 1, 1, ValueListener.NAMED);
        boolean oneInput = learner.contains("1d");
        if (!oneInput) {
            hasher.addWord(row, hasher.field("site"), new byte[] {'s', '3'}, 0, 2, 1);
        }
        hasher.finish(row, false);
        Predictor.Explanation explanation = model.predictor().explain(row);
        double p = train(model, List.of(oneInput ? "|n x:1" : "|n x:1 |site s3"))[0];
        assertThat(explanation.probability()).isEqualTo(p);
        assertThat(explanation.contributions().stream()
                        .mapToDouble(Predictor.Contribution::share)
                        .sum())
                .isCloseTo(Math.log(p / (1 - p)), within(1e-9));
        assertThat(explanation.bias()).isCloseTo(0, within(1e-9));
        assertThat(explanation.contributions().get(0).field()).isEqualTo("n");
        assertThat(explanation.contributions().get(0).share()).isCloseTo(1.5, within(0.45));
    }

    @ParameterizedTest
    @MethodSource("learners")
    void theSharesAddUpToTheLogitLessThatOfAnEmptyRow(String type) {
        ModelSettings settings = Rows.settings("{'learner':{" + type + "}}");
        Learner learner = settings.learner().create(true, 1 << 20);
        List<Example> examples = Rows.read(settings, Format.VW, String.join("\n", rows(type, 300)));
        assertThat(examples).hasSize(300);
        for (Example example : examples) {
            Features x = example.features();
            assertThat(DoubleStream.of(learner.explain(x)).sum())
                    .isCloseTo(learner.logit(x) - learner.logit(new Features()), within(1e-9));
            learner.learn(x, example.click(), 1);
        }
    }

    @ParameterizedTest
    @MethodSource("learners")
    void aSumThatIsNotANumberIsReturnedAsSuch(String type) {
        Learner learner = Rows.settings("{'learner':{" + type + "}}").learner().create(true, 1 << 20);
        var x = new Features();
        x.add(1, Tags.NUMERIC, 1);
        x.setOffset(Double.NaN);
        assertThat(learner.logit(x)).isNaN();
        double[] logits = new double[1];
        SharedContext auction = learner.sharing(x);
        var folded = new SharedContext.Folded[1];
        auction.fold(Rows.block(Stream.of(new Features())), folded);
        auction.score(folded, logits, new double[1]);
        assertThat(logits[0]).isNaN();
        assertThat(learner.learn(x, true, 1)).isNaN();
    }
}
