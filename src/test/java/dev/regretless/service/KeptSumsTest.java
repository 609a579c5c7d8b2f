package dev.regretless.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Feed;
import dev.regretless.follow.ModelCopy;
import dev.regretless.learn.Interactions;
import dev.regretless.support.Fatigue;
import dev.regretless.support.Following;
import dev.regretless.support.Rows;
import dev.regretless.support.SimulatedLog;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sums that were kept from earlier auctions give what the same candidates give when they are new, and as whole rows.
 */
@Tag("slow")
class KeptSumsTest extends LocalEngine {
    private static final JsonMapper JSON = new JsonMapper();

    /** Some have a list, a number, no features, or a field that one of the contexts has too. */
    private static final List<String> OWN = IntStream.range(0, 150)
            .mapToObj(i -> i == 9
                    ? ""
                    : "'item':" + (i % 5 == 0 ? "['v" + i + "','v7']" : "'v" + i % 90 + "'") + ",'ad':'a" + i % 45
                            + "','price':" + i + (i % 13 == 0 ? ",'hour':'v3'" : ""))
            .toList();

    private static final String CANDIDATES = IntStream.range(0, OWN.size())
            .mapToObj(i -> "{'id':" + i + ",'features':{" + OWN.get(i) + "}}")
            .collect(Collectors.joining(",", "[", "]"));
    private static final List<String> CONTEXTS =
            List.of("'user':'v1','site':'s1'", "'user':['u290','v2'],'HOUR':'v2'", "'user':'u280'", "");

    private LiveModel model(String settings) throws IOException {
        engine.create("m", Rows.document(settings));
        return engine.model("m");
    }

    private static void learn(LiveModel model, SimulatedLog.Kind kind, int rows, int items) throws IOException {
        List<String[]> lines = new SimulatedLog(kind, rows, 100, items, 2)
                .csv()
                .lines()
                .map(line -> line.split(","))
                .toList();
        String[] header = lines.get(0);
        Following.write(
                model,
                Feed.EXAMPLES,
                lines.stream()
                        .skip(1)
                        .map(cells -> Rows.json(IntStream.range(1, cells.length)
                                .mapToObj(i -> "'" + header[i] + "':'" + cells[i] + "'")
                                .collect(Collectors.joining(",", "{'label':" + cells[0] + ",'features':{", "}}"))))
                        .toList());
    }

    private static Interactions found(LiveModel model) {
        return model.model().status().interactions().found();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{'learner':{'type':'ftrl'}}",
                "{'learner':{'type':'bayes'}}",
                "{'learner':{'type':'ons'}}",
                "{'features':{'crosses':[['site','ad']]}}",
                "{'features':{'fields':{'price':'scaled'}}}"
            })
    void withEachLearnerAndKindOfRow(String settings) throws IOException {
        LiveModel model = model(settings);
        Following.write(model, Feed.EXAMPLES, Following.rows(0, 500));
        assertAllAgreeAsItLearns(model, "");
    }

    @Tag("slow")
    @Test
    void withCrosses() throws IOException {
        LiveModel model = model("{}");
        learn(model, SimulatedLog.Kind.HABIT, 30_000, 400);
        assertThat(found(model).crosses()).isNotEmpty();
        assertAllAgreeAsItLearns(model, "");
    }

    @Tag("slow")
    @Test
    void withFactors() throws IOException {
        LiveModel model = model("{}");
        learn(model, SimulatedLog.Kind.TASTE, 50_000, 100);
        assertThat(found(model).factors().active()).isTrue();
        assertAllAgreeAsItLearns(model, "");
    }

    @Test
    void withRecencyAtAnyTime() throws IOException {
        LiveModel model = model("{}");
        Following.write(model, Feed.EXAMPLES, new Fatigue(1).examples(15_000));
        assertThat(found(model).recency().tracks()).isNotEmpty();
        assertAllAgreeAsItLearns(model, "", ",'time':" + (Fatigue.START + 40_000_000), "");
    }

    private static void assertAllAgreeAsItLearns(LiveModel model, String... times) throws IOException {
        var follower = new ModelCopy("m");
        Following.sync(follower, model);
        String catalog = Following.catalog(model, CANDIDATES);
        for (int round = 0; round < 2; round++) {
            Following.sync(follower, model);
            for (String time : times) {
                for (String context : CONTEXTS) {
                    String start = "{'features':{" + context + "}" + time;
                    String inFull = Following.predict(model, start + ",'candidates':" + CANDIDATES + "}");
                    assertThat(Following.predict(model, start + ",'catalog':'" + catalog + "'}"))
                            .isEqualTo(inFull);
                    assertThat(Following.predict(follower, start + ",'candidates':" + CANDIDATES + "}"))
                            .isEqualTo(inFull);
                    JsonNode predictions = JSON.readTree(inFull).path("predictions");
                    for (int i = 0; i < OWN.size(); i++) {
                        String both = context + (context.isEmpty() || OWN.get(i).isEmpty() ? "" : ",") + OWN.get(i);
                        double whole = JSON.readTree(
                                        Following.predict(model, "{'features':{" + both + "}" + time + "}"))
                                .path("probability")
                                .asDouble();
                        assertThat(predictions.get(i).path("probability").asDouble())
                                .as(both)
                                .isCloseTo(whole, withinPercentage(1e-7));
                    }
                    if (model.model().status().settings().type().explores()) {
                        JsonNode explored = JSON.readTree(Following.predict(
                                        model, start + ",'explore':true,'catalog':'" + catalog + "'}"))
                                .path("predictions");
                        assertThat(((ObjectNode) explored.get(0))
                                        .remove("propensity")
                                        .asDouble())
                                .isBetween(0.0, 1.0);
                        assertThat(explored).containsExactlyInAnyOrderElementsOf(predictions);
                    }
                }
            }
            Following.write(
                    model,
                    Feed.EXAMPLES,
                    List.of(Rows.json("{'features':{'item':'v1','ad':'a1','price':1},'label':1}")));
        }
    }

    @Test
    void keptCandidatesAreExploredAsOftenAsNewOnes() throws IOException {
        LiveModel model = model("{}");
        Following.write(model, Feed.EXAMPLES, Following.rows(0, 100));
        String two = "[{'id':'known','features':{'ad':'a1'}},{'id':'new','features':{'ad':'z'}}]";
        String catalog = "'catalog':'" + Following.catalog(model, two) + "'";
        JsonNode plain = JSON.readTree(Following.predict(model, "{" + catalog + "}"));
        double even = plain.at("/predictions/0/probability").asDouble()
                / plain.at("/predictions/1/probability").asDouble();
        int kept = 0;
        int fresh = 0;
        for (int auction = 0; auction < 4000; auction++) {
            String start = "{'explore':true,'top':1,";
            kept += Following.predict(model, start + catalog + ",'bids':[1.1," + even + "]}")
                            .contains("new")
                    ? 1
                    : 0;
            fresh += Following.predict(
                                    model,
                                    start + "'candidates':"
                                            + two.replace("'known'", "'known','bid':1.1")
                                                    .replace("'new'", "'new','bid':" + even)
                                            + "}")
                            .contains("new")
                    ? 1
                    : 0;
        }
        assertThat(kept).isBetween(100, 1900).isCloseTo(fresh, within(250));
    }
}
