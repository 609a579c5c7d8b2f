package dev.regretless.learn.auto;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How a row of counts that is out of proportion to its stream is learned. All that other rows depend on learns only the
 * share that {@link UsualWeight} allows. Features that have hardly been seen take the whole row.
 *
 * @param exempt the keys of those features
 */
record Tempering(double share, Set<Long> exempt) {
    static final Tempering NONE = new Tempering(1, Set.of());

    /** A feature is well known once its sightings weigh this many times the allowed share of the row. */
    private static final double WELL_KNOWN = 10;

    /** Takes a row that has just been read, and its whole weight. */
    static Tempering of(double share, double weight, LinearRow row) {
        if (share == 1) {
            return NONE;
        }
        return new Tempering(
                share,
                IntStream.range(row.from(), row.to())
                        .filter(i -> row.term(i).sightings() < WELL_KNOWN * share * weight)
                        .mapToObj(i -> row.term(i).key)
                        .collect(Collectors.toSet()));
    }

    double shareOf(long key) {
        return share == 1 || exempt.contains(key) ? 1 : share;
    }
}
