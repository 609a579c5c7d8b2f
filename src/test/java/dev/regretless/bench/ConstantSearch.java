package dev.regretless.bench;

import dev.regretless.feature.Example;
import dev.regretless.learn.auto.Auto;
import dev.regretless.learn.auto.Constant;
import dev.regretless.learn.auto.Constants;
import dev.regretless.support.HashedLog;
import dev.regretless.support.LateRun;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One round of the search for {@code auto}'s constants. Each constant is moved up and down by {@link #STEP} in turn,
 * and each stream's loss is taken as a parabola in its logarithm. The parabolas of any set of streams give that set's
 * best constants, so leaving a stream out costs only one more run, on that stream.
 */
public final class ConstantSearch {
    private static final double STEP = 1.6;

    /** Constants interact, so each goes only this share of the way to its own best value. */
    private static final double CAUTION = 0.7;

    /** A constant stays as it is unless moving it saves this much, in percent of the loss. */
    private static final double LEAST_GAIN = 0.002;

    /** A stream with fewer clicks than this is noisy, and counts for less. */
    private static final double ENOUGH_CLICKS = 2000;

    private final List<HashedLog> streams;
    private final boolean interactions;
    private final double[] releasedLoss;
    private final double[] weights;

    private ConstantSearch(List<HashedLog> streams, boolean interactions) {
        this.streams = streams;
        this.interactions = interactions;
        this.releasedLoss = streams.parallelStream()
                .mapToDouble(log -> run(log, Constants.RELEASED).loss())
                .toArray();
        this.weights = streams.stream()
                .mapToDouble(log -> Math.sqrt(Math.min(1, clicks(log) / ENOUGH_CLICKS)))
                .toArray();
    }

    /** Takes {@code linear} or {@code factors}, and optionally the constants to search, if not all of that part's. */
    public static void main(String[] arguments) {
        boolean factors = arguments[0].equals("factors");
        List<Constant> searched = arguments.length > 1
                ? Stream.of(arguments).skip(1).map(Constant::valueOf).toList()
                : Stream.of(Constant.values())
                        .filter(constant -> constant.isOfFactors() == factors)
                        .toList();
        new ConstantSearch(factors ? SearchStreams.withInteractions() : SearchStreams.linear(), factors)
                .search(searched);
    }

    private void search(List<Constant> searched) {
        print("", streams.stream().map(log -> String.format("%10.10s", log.name())));
        Map<Constant, double[][]> sides = new EnumMap<>(Constant.class);
        for (Constant constant : searched) {
            sides.put(constant, new double[][] {differences(constant, 1 / STEP), differences(constant, STEP)});
            print(constant + " down", sides.get(constant)[0]);
            print(constant + " up", sides.get(constant)[1]);
        }
        print(
                "left out",
                IntStream.range(0, streams.size())
                        .parallel()
                        .mapToDouble(s -> change(s, best(sides, s)))
                        .toArray());
        Constants best = best(sides, -1);
        print("proposed", changes(best));
        printTops("released", Constants.RELEASED);
        printTops("proposed", best);
        searched.stream()
                .filter(constant -> best.of(constant) != constant.released())
                .forEach(constant -> System.out.printf(Locale.ROOT, "%s %.2g%n", constant, best.of(constant)));
    }

    private double[] differences(Constant moved, double factor) {
        return changes(constant -> constant.released() * (constant == moved ? factor : 1));
    }

    /** Returns the constants that are best for all streams but one, or for all if {@code leftOut} is −1. */
    private Constants best(Map<Constant, double[][]> sides, int leftOut) {
        Map<Constant, Double> values = new EnumMap<>(Constant.class);
        sides.forEach((constant, side) -> {
            double down = mean(side[0], leftOut);
            double up = mean(side[1], leftOut);
            double steps =
                    up + down > 0 ? Math.max(-1, Math.min(1, (down - up) / (2 * (up + down)))) : Math.signum(down - up);
            double gain = -steps * (up - down + steps * (up + down)) / 2;
            values.put(constant, constant.released() * (gain < LEAST_GAIN ? 1 : Math.pow(STEP, CAUTION * steps)));
        });
        return constant -> values.getOrDefault(constant, constant.released());
    }

    private double mean(double[] changes, int leftOut) {
        return IntStream.range(0, changes.length)
                .filter(s -> s != leftOut)
                .mapToDouble(s -> weights[s] * changes[s])
                .average()
                .orElseThrow();
    }

    private double[] changes(Constants constants) {
        return IntStream.range(0, streams.size())
                .parallel()
                .mapToDouble(s -> change(s, constants))
                .toArray();
    }

    /** Returns how far a stream's loss is above that of the released constants, in percent. */
    private double change(int stream, Constants constants) {
        return 100 * (run(streams.get(stream), constants).loss() / releasedLoss[stream] - 1);
    }

    private LateRun run(HashedLog log, Constants constants) {
        var auto = new Auto(constants, true, interactions, true, 1L << 28);
        auto.table().growFast();
        return LateRun.of(log, auto, 0);
    }

    private void printTops(String title, Constants constants) {
        List<LateRun> runs =
                streams.parallelStream().map(log -> run(log, constants)).toList();
        print(
                title + " top hundredth",
                runs.stream().map(run -> String.format(Locale.ROOT, "%10.3f", run.topHundredth())));
        print(title + " top tenth", runs.stream().map(run -> String.format(Locale.ROOT, "%10.3f", run.topTenth())));
    }

    private static double clicks(HashedLog log) {
        double[] clicks = {0};
        log.rows().forEach(new Example(), row -> clicks[0] += row.clicks());
        return clicks[0];
    }

    private static void print(String title, double[] changes) {
        print(title, Arrays.stream(changes).mapToObj(change -> String.format(Locale.ROOT, "%+10.3f", change)));
    }

    private static void print(String title, Stream<String> cells) {
        System.out.printf("%-28s%s%n", title, cells.collect(Collectors.joining(" ")));
    }
}
