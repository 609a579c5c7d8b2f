package dev.regretless.predict;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Hashes;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The challengers that can score, and the units that they serve. It is immutable.
 *
 * @param challengers by name. A follower has only those with a share.
 */
public record Arms(Split split, SortedMap<String, Predictor> challengers) {
    public static final int MAX_CHALLENGERS = 8;
    public static final Arms NONE = new Arms(Split.NONE, new TreeMap<>());

    /**
     * Returns the name of the arm that was asked for, or null if none was.
     *
     * @throws InvalidInputException if there is no such challenger here
     */
    public @Nullable String nameOf(ArmChoice choice) {
        String named = choice.challenger();
        if (named != null && !named.equals(Split.SERVING) && !challengers.containsKey(named)) {
            throw new InvalidInputException(
                    "challenger",
                    "there is no challenger " + UserText.quote(named)
                            + " here. A follower has only those with a share");
        }
        return named != null || choice.unit() == null ? named : split.armOf(Split.bucketOf(Hashes.ofId(choice.unit())));
    }

    /** The predictors of the challengers that have a share, in the order of their names. */
    public List<Predictor> shared() {
        return split.buckets().keySet().stream()
                .map(name -> requireNonNull(challengers.get(name)))
                .toList();
    }
}
