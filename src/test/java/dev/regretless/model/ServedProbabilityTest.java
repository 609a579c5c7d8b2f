package dev.regretless.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Feed;
import dev.regretless.learn.math.Logistic;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A probability must correct only the learner that gave it. */
class ServedProbabilityTest {
    private static final int ROWS = 10_000;
    private static final Pattern FIELDS = Pattern.compile("\"s(\\d+)\",\"ad\":\"a(\\d+)\"");

    /** Gives each row the probability of a model that ranks ads as the truth does, and makes too little of sites. */
    private static List<String> servedByAnother(List<String> rows) {
        return rows.stream()
                .map(row -> {
                    MatchResult found =
                            FIELDS.matcher(row).results().findFirst().orElseThrow();
                    double logit = 0.1 * Integer.parseInt(found.group(1))
                            - (Integer.parseInt(found.group(2)) % 3 == 0 ? 1 : 3);
                    return row.replaceFirst("}$", ",\"probability\":" + Logistic.sigmoid(logit) + "}");
                })
                .toList();
    }

    private static String afterExamples(List<String> examples, boolean promote) throws IOException {
        var logged = new LoggedModel(Rows.settings("{}"));
        logged.apply(0, new Event.AddChallenger("c", Map.of()));
        logged.apply(0, Rows.event(Feed.EXAMPLES, examples));
        if (promote) {
            logged.apply(0, new Event.Promote("c"));
        }
        return logged.model().checksum();
    }

    @Test
    void anExamplesProbabilityReachesTheServingLearnerAndNoChallenger() throws IOException {
        List<String> plain = Rows.examples(0, ROWS);

        assertThat(afterExamples(servedByAnother(plain), false)).isNotEqualTo(afterExamples(plain, false));
        assertThat(afterExamples(servedByAnother(plain), true)).isEqualTo(afterExamples(plain, true));
    }

    private static String afterImpressions(List<String> impressions) throws IOException {
        var logged = new LoggedModel(Rows.settings("{'clickWindow':'1s'}"));
        for (int second = 0; second < ROWS / 100; second++) {
            int from = 100 * second;
            logged.apply(1000L * second, Rows.event(Feed.IMPRESSIONS, impressions.subList(from, from + 100)));
            logged.apply(1000L * second, Rows.event(Feed.CLICKS, Rows.clicks(from, from + 100)));
        }
        assertThat(logged.model().status().tally().exampleCount()).isGreaterThan(ROWS / 2);
        return logged.model().checksum();
    }

    @Test
    void anImpressionIsLearnedWithTheModelsOwnScoreWhateverWasServed() throws IOException {
        List<String> plain = Rows.impressions(0, ROWS);

        assertThat(afterImpressions(servedByAnother(plain))).isEqualTo(afterImpressions(plain));
    }
}
