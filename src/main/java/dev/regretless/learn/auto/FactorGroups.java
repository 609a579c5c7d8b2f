package dev.regretless.learn.auto;

import dev.regretless.feature.Tags;
import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The scale that each group of features has in the factorisation machine, and which groups are served. A group is a
 * field's coordinate, except that all linear features share one. The scales of fields that do not interact go to 0.
 */
final class FactorGroups {
    static final int COUNT = FieldIndex.MAX_FIELDS + 1;

    /** At most this many groups are served, so that a wide row costs no more than a narrow one. */
    private static final int MAX_SERVED = 10;

    private static final double MAX_SCALE = 8;
    private static final double KEPT_A_REVIEW = 0.9;
    private static final int LINEAR_FEATURES = FieldIndex.MAX_FIELDS;

    final double[] scales = new double[COUNT];

    private final double rate;
    private final double magnitudeScale;
    private final double[] squares = new double[COUNT];

    /** The faded sum of the magnitudes of each group's terms. */
    private final double[] importances = new double[COUNT];

    private volatile boolean[] served = new boolean[COUNT];

    private int known;

    FactorGroups(Constants constants) {
        rate = constants.of(Constant.SCALE_RATE);
        magnitudeScale = constants.of(Constant.MAGNITUDE_SCALE);
        Arrays.fill(scales, 1);
        Arrays.fill(squares, constants.of(Constant.SCALE_DAMPING));
    }

    static int of(int tag, int coordinate) {
        return Tags.isLinear(tag) || coordinate == FieldIndex.UNKNOWN ? LINEAR_FEATURES : coordinate;
    }

    /** Any thread may read the result, and none may change it. */
    boolean[] served() {
        return served;
    }

    /** Gives new fields their first scale. A number's magnitude starts low, since the number is often an id. */
    void meet(FieldIndex index) {
        for (; known < index.size(); known++) {
            scales[known] = Tags.form(index.tag(known).orElse(0)) == Tags.MAGNITUDE ? magnitudeScale : 1;
        }
    }

    /** Takes an AdaGrad step on a group's scale, given the derivative of the logit with respect to it. */
    void learn(int group, double slope, double gradient) {
        double g = slope * gradient;
        squares[group] += g * g;
        scales[group] = Math.max(-MAX_SCALE, Math.min(MAX_SCALE, scales[group] - rate * g / Math.sqrt(squares[group])));
    }

    void addImportance(int group, double term) {
        importances[group] += Math.abs(term);
    }

    /** Serves the groups that have mattered most of late. */
    void review() {
        boolean[] chosen = new boolean[COUNT];
        byImportance(group -> true).limit(MAX_SERVED).forEach(group -> chosen[group] = true);
        served = chosen;
        Vectors.scale(importances, KEPT_A_REVIEW);
    }

    private Stream<Integer> byImportance(IntPredicate among) {
        return IntStream.range(0, COUNT)
                .filter(group -> importances[group] > 0 && among.test(group))
                .boxed()
                .sorted(Comparator.comparingDouble(group -> -importances[group]));
    }

    /** Returns the served fields that matter at least a tenth as much as the first. */
    List<Integer> describe(FieldIndex index) {
        double least = Arrays.stream(importances).max().orElseThrow() / 10;
        return byImportance(group -> served[group] && group < index.size() && importances[group] >= least)
                .flatMap(group -> index.tag(group).stream().boxed())
                .map(Tags::field)
                .distinct()
                .toList();
    }

    void write(StateSink out) {
        out.putLong(known);
        out.putDoubles(scales);
        out.putDoubles(squares);
        out.putDoubles(importances);
        for (boolean isServed : served) {
            out.putBoolean(isServed);
        }
    }

    void read(StateReader in) throws IOException {
        known = in.getCount(FieldIndex.MAX_FIELDS);
        System.arraycopy(in.getDoubles(COUNT), 0, scales, 0, COUNT);
        in.getSums(squares);
        in.getSums(importances);
        boolean[] stored = new boolean[COUNT];
        for (int group = 0; group < COUNT; group++) {
            stored[group] = in.getBoolean();
        }
        served = stored;
    }
}
