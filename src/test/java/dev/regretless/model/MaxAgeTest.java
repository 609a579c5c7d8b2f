package dev.regretless.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Example;
import dev.regretless.feature.Feed;
import dev.regretless.format.row.Format;
import dev.regretless.support.Fatigue;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A feature that has not been learned for {@code features.maxAge} is dropped, and no other is. */
class MaxAgeTest {
    private static final long HOUR = 3_600_000;
    private static final long NOW = Fatigue.START + 1000 * HOUR;

    private LoggedModel logged = start("auto");

    private static LoggedModel start(String learner) {
        return new LoggedModel(Rows.settings(
                "{'learner':{'type':'%s'},'features':{'maxAge':'16h','fields':{'price':'scaled'}}}", learner));
    }

    private void learn(long now, String time, String ad) throws IOException {
        logged.apply(
                now,
                Rows.event(Feed.EXAMPLES, List.of(Rows.json("{%s'features':{'ad':'%s'},'label':true}", time, ad))));
    }

    private boolean knows(String ad) {
        Example row =
                Rows.read(Rows.settings("{}"), Format.CSV, "label,ad\n1," + ad).get(0);
        return logged.model().predictor().knows(row.features())[0];
    }

    @ParameterizedTest
    @CsvSource({"auto, false", "auto, true", "ftrl, false", "bayes, true", "ons, false"})
    @Tag("slow")
    void aFeatureIsKeptForItsAgeAndGoesWithinASixteenthMore(String learner, boolean backfill) throws IOException {
        logged = start(learner);
        var random = new SplittableRandom(1);
        var seenAt = new HashMap<String, Long>();
        for (long time = Fatigue.START; time < Fatigue.START + 100 * HOUR; time += random.nextLong(HOUR / 2)) {
            String ad = "a" + random.nextInt(60);
            learn(backfill ? NOW : time, backfill ? "'time':" + time + "," : "", ad);
            seenAt.put(ad, time);
            for (Map.Entry<String, Long> seen : seenAt.entrySet()) {
                long age = time - seen.getValue();
                if (age < 16 * HOUR || age >= 17 * HOUR) {
                    assertThat(knows(seen.getKey())).as("after %d ms", age).isEqualTo(age < 16 * HOUR);
                }
            }
            if (random.nextInt(50) == 0) {
                logged.restart();
            }
        }
    }

    @Test
    void aQuietModelAsksForATickAndThenHoldsNothingInAnyTable() throws IOException {
        logged.apply(NOW, Rows.event(Feed.EXAMPLES, new Fatigue(1).examples(10_050)));
        assertThat(logged.model().status().interactions().found().recency().tracks())
                .isNotEmpty();
        assertThat(logged.model().status().expiresAt()).isEqualTo(NOW + 16 * HOUR);

        logged.apply(NOW + 16 * HOUR, new Event.Tick());
        assertThat(logged.model().predictor().tables()).allMatch(table -> table.size() == 0);
        assertThat(logged.model().status().expiresAt()).isEqualTo(Long.MAX_VALUE);

        // No row of the open block is left to bring its features back.
        learn(NOW + 17 * HOUR, "", "new");
        logged.apply(NOW + 19 * HOUR, new Event.Tick());
        assertThat(logged.model().status().features()).isEqualTo(2);
    }

    @Test
    void neitherARowThatIsDatedAheadNorAFreezeAgesAnything() throws IOException {
        learn(Fatigue.START, "", "old");
        learn(Fatigue.START + HOUR, "'time':" + NOW + ",", "misdated");
        logged.apply(Fatigue.START + 2 * HOUR, new Event.Freeze(true));
        logged.apply(Fatigue.START + 102 * HOUR, new Event.Freeze(false));
        learn(Fatigue.START + 115 * HOUR, "", "new");
        assertThat(knows("old")).isTrue();

        logged.apply(Fatigue.START + 117 * HOUR, new Event.Tick());
        assertThat(knows("old")).isFalse();
    }

    @Test
    void onAModelThatHadNoneAgesCountFromTheChangeAndChallengersFollow() throws IOException {
        logged = new LoggedModel(Rows.settings("{}"));
        logged.apply(Fatigue.START, new Event.AddChallenger("other", Map.of("learner", Map.of("type", "ftrl"))));
        learn(Fatigue.START, "", "old");
        logged.apply(NOW, new Event.Reconfigure(Map.of("features", Map.of("maxAge", "16h"))));
        logged.apply(NOW + 15 * HOUR, new Event.Tick());
        assertThat(knows("old")).isTrue();

        logged.apply(NOW + 16 * HOUR, new Event.Tick());
        assertThat(knows("old")).isFalse();
        logged.apply(NOW + 16 * HOUR, new Event.Promote("other"));
        assertThat(knows("old")).isFalse();
    }

    @Test
    void anUploadedLearnerDoesNotLiftTheBound() {
        logged.model().adoptLearner(new Model(Rows.settings("{}")));

        assertThat(logged.model().status().settings().maxAgeMillis()).isEqualTo(16 * HOUR);
    }
}
