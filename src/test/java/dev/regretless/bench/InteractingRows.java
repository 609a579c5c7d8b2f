package dev.regretless.bench;

import dev.regretless.feature.Hashes;
import dev.regretless.learn.math.Logistic;
import dev.regretless.support.Http;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * Criteo's rows with made-up times and labels, from which {@code auto} learns to serve crosses, factors and recency at
 * once.
 */
final class InteractingRows {
    private static final int BATCH = 10_000;
    private static final int MOST_ROWS = 500_000;
    private static final long START_MILLIS = 1_700_000_000_000L;

    private static final Predicate<String> TELLING =
            Pattern.compile("C(1|2|3|7|11|17|18)=.*").asMatchPredicate();

    private final Workload rows;
    private final SplittableRandom random = new SplittableRandom(1);
    private final Map<String, Integer> lastShown = new HashMap<>();

    InteractingRows(Workload rows) {
        this.rows = rows;
    }

    /** Teaches a new model until it serves all three, and returns what it has found. */
    JsonNode teach(Http http, String model) {
        http.put(model, "{'clickWindow':'1s'}").ok();
        boolean wide = false;
        for (int from = 0; from < MOST_ROWS; from += BATCH) {
            // The searches are much quicker on narrow rows, so the other fields come last.
            Predicate<String> sent = wide ? word -> true : TELLING;
            http.lines(
                            model + "/update",
                            IntStream.range(from, from + BATCH)
                                    .mapToObj(number -> example(number, sent))
                                    .toList())
                    .ok();
            JsonNode found = http.get(model).ok().path("interactions");
            boolean servesAll = !found.path("crosses").isEmpty()
                    && found.at("/factors/active").asBoolean()
                    && found.at("/recency/active").asBoolean();
            if (servesAll && wide) {
                return found;
            }
            wide = servesAll;
        }
        throw new AssertionError("it serves only " + http.get(model).ok().path("interactions"));
    }

    /**
     * The context of one row meets the candidate of another. A pair of C3 and C17 that was shown lately is clicked
     * less.
     */
    private String example(int number, Predicate<String> sent) {
        var words = new ArrayList<>(rows.auctionOf(random.nextInt(200), 0).shared());
        words.addAll(
                rows.auctionOf(random.nextInt(rows.vw.size()), 1).candidates().get(0));
        Function<String, String> value = field -> words.stream()
                .filter(word -> word.startsWith(field + "="))
                .findFirst()
                .orElse("");
        double logit = 0.5 + sign(value.apply("C1") + value.apply("C17"));
        for (String shared : List.of("C2", "C7")) {
            logit += sign(value.apply(shared)) * (sign(value.apply("C11")) + sign(value.apply("C18")));
        }
        Integer last = lastShown.put(value.apply("C3") + value.apply("C17"), number);
        logit -= last != null && number - last < 500 ? 2 : 0;
        return "{\"label\":" + (random.nextDouble() < Logistic.sigmoid(logit)) + ",\"time\":"
                + (START_MILLIS + 100L * number) + ",\"features\":"
                + Workload.object(words.stream().filter(sent).toList()) + "}";
    }

    private static int sign(String text) {
        return (Hashes.of(text) & 1) == 0 ? 1 : -1;
    }
}
