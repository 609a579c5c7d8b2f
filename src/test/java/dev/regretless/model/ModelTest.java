package dev.regretless.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.InputLimits;
import dev.regretless.format.json.Json;
import dev.regretless.format.request.Auction;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.format.row.Format;
import dev.regretless.input.InvalidInputException;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelTest {
    @ParameterizedTest
    @ValueSource(strings = {"auto", "ftrl", "ons", "bayes"})
    void declaredDownSamplingGivesTheRateOfTheFullTraffic(String type) {
        var random = new SplittableRandom(1);
        var model = new Model(Rows.settings("{'learner':{'type':'%s'},'negativeSampleRate':0.1}", type));
        double[] served = Rows.train(
                model,
                Format.VW,
                random.doubles(400_000)
                        .filter(u -> u < 0.01 || random.nextInt(10) == 0)
                        .mapToObj(u -> (u < 0.01 ? 1 : 0) + " |site s" + random.nextInt(3))
                        .collect(Collectors.joining("\n")));
        assertThat(Rows.predict(model, "{'site':'s1'}")).isCloseTo(0.01, within(0.0005));
        assertThat(DoubleStream.of(served).skip(served.length / 2).average().orElseThrow())
                .isCloseTo(0.01, within(0.0005));
        assertThat(model.status().tally().total().clicks()
                        / model.status().tally().total().weight())
                .isCloseTo(0.01, within(0.001));
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "ftrl", "ons"})
    void undeclaredCountsUpToAMillionAreLearned(String type) {
        var random = new SplittableRandom(1);
        var model = new Model(Rows.settings("{'learner':{'type':'%s'}}", type));
        double[] scores = Rows.train(
                model,
                Format.CSV,
                "click,views\n"
                        + random.doubles(5000, 0, 6)
                                .mapToObj(power -> (random.nextDouble() < (power > 3 ? 0.6 : 0.1) ? 1 : 0) + ","
                                        + (long) Math.pow(10, power))
                                .collect(Collectors.joining("\n")));
        assertThat(DoubleStream.of(scores)).allMatch(p -> p > 0.001 && p < 0.999);
        assertThat(Rows.predict(model, "{'views':777777}")).isBetween(0.5, 0.65);
        assertThat(Rows.predict(model, "{'views':7}")).isBetween(0.08, 0.21);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'lerner':{}}                                 | the nearest is 'learner'
            {'learner':{'type':'ftrl','alhpa':1}}         | the nearest is 'alpha'
            {'learner':{'type':'sgd'}}                    | must be one of auto, ftrl
            {'learner':{'type':'ftrl','alpha':0}}         | learner.alpha
            {'learner':{'type':'ftrl','revision':2}}      | learner.revision
            {'negativeSampleRate':0}                      | negativeSampleRate
            {'memory':'lots'}                             | one of the units
            {'clickWindow':600}                           | one of the units
            {'features':{'crosses':[['a']]}}              | features.crosses
            {'features':{'fields':{'a':'number'}}}        | features.fields.a
            """)
    void badSettingsAreRefusedByName(String settings, String message) {
        assertThatThrownBy(() -> Rows.settings(settings))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void settingsAreStoredWithTheirDefaultsResolved() throws IOException {
        Model model = Rows.restarted(new Model(Rows.settings("{'learner':{'type':'ftrl'},'memory':'1024KiB'}")));
        assertThat(Json.write(model.status().settings().document()))
                .contains("\"alpha\":0.1", "\"revision\":1", "\"memory\":\"1MiB\"", "\"clickWindow\":\"10m\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "ftrl", "bayes", "ons", "aioli"})
    void aCandidateScoresAsItsWholeRowWould(String type) {
        var settings = Rows.settings(
                "{'learner':{'type':'%s'},'features':{'fields':{'price':'scaled'},'crosses':[['site',"
                        + "'ad'],['ad','price'],['site','site']]}}",
                type);
        var model = new Model(settings);
        Rows.train(model, Format.JSONL, String.join("\n", Rows.examples(0, 2000)));
        var hasher = new FeatureHasher(settings.features(), InputLimits.DEFAULT);
        String body =
                Rows.json("{'features':{'site':'s1'},'candidates':[{'id':1,'features':{'price':9,'ad':'a3'}},{'id':2,"
                        + "'features':{'site':['s1','s2']}},{'id':3}]}");
        Auction auction = Auction.read(body.getBytes(UTF_8), hasher, new Features(), new RequestLimits(9, 9, 99));

        var rows = List.of("{'site':'s1','price':9,'ad':'a3'}", "{'site':['s1','s1','s2']}", "{'site':'s1'}")
                .iterator();
        for (double probability :
                Rows.auction(model, auction.context(), auction.candidates().rows(), false)) {
            assertThat(probability).isCloseTo(Rows.predict(model, rows.next()), within(1e-12));
        }
        assertThat(rows).isExhausted();
    }
}
