package dev.regretless.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.feature.Example;
import dev.regretless.feature.Feed;
import dev.regretless.feature.Field;
import dev.regretless.format.row.Format;
import dev.regretless.support.Fatigue;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A model finds by itself that users tire of an ad, and prices a showing by what came before it. */
@Tag("slow")
class RecencyTest {
    private static final int LAG_ROWS = 300;

    private static Model model(String settings) {
        return new Model(Rows.settings(settings));
    }

    private static void train(Model model, List<String> examples) {
        Rows.train(model, Format.JSONL, String.join("\n", examples));
    }

    private static List<Set<Integer>> tracks(Model model) {
        return model.publish().interactions().found().recency().tracks().stream()
                .map(track -> Set.copyOf(List.of(track.firstField(), track.secondField())))
                .toList();
    }

    /** Shows each row, learns it ten minutes later, and returns what each was served. */
    private static double[] serve(Model model, List<Fatigue.Showing> showings) {
        List<Example> rows = Rows.read(
                model.status().settings(),
                Format.JSONL,
                showings.stream().map(Fatigue.Showing::example).collect(Collectors.joining("\n")));
        double[] served = new double[rows.size()];
        for (int i = 0; i < served.length; i++) {
            if (i >= LAG_ROWS) {
                Rows.take(model, rows.get(i - LAG_ROWS));
            }
            served[i] = model.show(rows.get(i));
        }
        return served;
    }

    private static double meanOfLastHalf(double[] served, IntPredicate rows) {
        return IntStream.range(served.length / 2, served.length)
                .filter(rows)
                .mapToDouble(i -> served[i])
                .average()
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aRepeatIsPricedAtItsOwnRateEvenBeforeTheFirstShowingHasItsLabel(int seed) {
        Model model = model("{}");
        List<Fatigue.Showing> showings = new Fatigue(seed).next(30_000);
        double[] served = serve(model, showings);
        var first = new HashMap<List<Integer>, Integer>();
        showings.forEach(it -> first.putIfAbsent(List.of(it.user(), it.ad()), it.id()));
        IntUnaryOperator sinceFirst = i ->
                i - first.get(List.of(showings.get(i).user(), showings.get(i).ad()));

        assertThat(tracks(model)).contains(Set.of(Field.tagOf("user"), Field.tagOf("ad")));
        assertThat(meanOfLastHalf(served, i -> !showings.get(i).repeat()))
                .isCloseTo(Fatigue.FRESH, withinPercentage(8));
        assertThat(meanOfLastHalf(served, i -> showings.get(i).repeat()))
                .isCloseTo(Fatigue.TIRED, withinPercentage(20));
        assertThat(meanOfLastHalf(served, i -> sinceFirst.applyAsInt(i) > 40 && sinceFirst.applyAsInt(i) < LAG_ROWS))
                .isCloseTo(Fatigue.TIRED, withinPercentage(35));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void whereNobodyTiresItIsNotUsed(int seed) {
        Model model = model("{}");
        serve(model, new Fatigue(seed).stopTiring().next(20_000));

        assertThat(tracks(model)).isEmpty();
    }

    @Test
    void itIsDroppedOnceItStopsPaying() {
        Model model = model("{}");
        var market = new Fatigue(1);
        train(model, market.examples(10_000));
        assertThat(tracks(model)).isNotEmpty();

        // A gain remembers about 40,000 of these rows.
        train(model, market.stopTiring().examples(130_000));
        assertThat(tracks(model)).isEmpty();
    }

    @Test
    void itIsNotUsedIfItIsSwitchedOffOrExamplesHaveNoTime() {
        List<String> examples = new Fatigue(1).examples(10_000);
        Model off = model("{'learner':{'recency':false}}");
        Model untimed = model("{}");
        train(off, examples);
        train(
                untimed,
                examples.stream()
                        .map(row -> row.replaceFirst("\"time\":\\d+,", ""))
                        .toList());

        assertThat(tracks(off)).isEmpty();
        assertThat(untimed.status().interactions().found().recency().histories())
                .isZero();
        assertThat(Rows.predict(untimed, "{'user':'u200','ad':'a1'}"))
                .isEqualTo(Rows.predict(off, "{'user':'u200','ad':'a1'}"));
    }

    @Test
    void itStaysWithinTheMemoryCap() {
        Model model = model("{'memory':'1MiB'}");
        train(model, new Fatigue(1).examples(40_000));

        assertThat(tracks(model)).isNotEmpty();
        assertThat(model.status().tableBytes()).isLessThanOrEqualTo(1 << 20);
    }

    @Test
    void impressionsWithoutTimesAreDatedByTheirArrivalAndARestartChangesNothing() throws IOException {
        List<LoggedModel> twins = Stream.generate(() -> new LoggedModel(Rows.settings("{}")))
                .limit(2)
                .toList();
        var market = new Fatigue(1);
        for (int round = 0; round < 12_000; round++) {
            Fatigue.Showing shown = market.next(1).get(0);
            String id = Rows.json("{'id':'e%d'", shown.id());
            for (LoggedModel twin : twins) {
                twin.apply(
                        shown.time(),
                        Rows.event(Feed.IMPRESSIONS, List.of(id + ",\"features\":" + shown.features() + "}")));
                if (shown.click()) {
                    twin.apply(shown.time(), Rows.event(Feed.CLICKS, List.of(id + "}")));
                }
            }
            if (round % 1777 == 0) {
                twins.get(1).restart();
            }
        }

        assertThat(tracks(twins.get(0).model())).contains(Set.of(Field.tagOf("user"), Field.tagOf("ad")));
        assertThat(twins.get(1).model().stateChecksum())
                .isEqualTo(twins.get(0).model().stateChecksum());
    }
}
