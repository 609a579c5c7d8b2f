package dev.regretless.cli.replay;

import dev.regretless.feature.Example;
import dev.regretless.measure.Figures;
import dev.regretless.measure.Score;
import dev.regretless.measure.ScoreHistogram;
import dev.regretless.measure.ScoreSums;
import dev.regretless.measure.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The meters of one predictor on some rows, and how they grew. */
final class Scorecard {
    private static final int MAX_POINTS = 200;

    private final Tally tally = new Tally();
    private final ScoreHistogram scores = new ScoreHistogram();
    private final List<Point> curve = new ArrayList<>();
    private long rows;
    private long step = 10;
    private long nextPoint = step;
    private long time = Example.NO_TIME;

    /**
     * A point of the learning curve, as sums from the start.
     *
     * @param time the latest of the rows so far, or {@link Example#NO_TIME}
     */
    record Point(long examples, long time, double weight, double loss, double constantLoss) {}

    /** Adds a labelled row, whose non-clicks each weigh {@code otherWeight}. */
    void add(Example row, double otherWeight, Score score) {
        tally.add(row, otherWeight, score);
        scores.add(row, otherWeight, score.logit());
        time = Math.max(time, row.time());
        if (++rows == nextPoint) {
            // A full curve drops every other point, which keeps its size bounded.
            if (curve.size() == MAX_POINTS) {
                IntStream.range(0, MAX_POINTS / 2).forEach(curve::remove);
                step *= 2;
            }
            curve.add(now());
            nextPoint = rows + step - rows % step;
        }
    }

    private Point now() {
        ScoreSums sums = tally.total();
        return new Point(tally.exampleCount(), time, sums.weight(), sums.loss(), sums.constantLoss());
    }

    /** Returns the points up to the last row. */
    List<Point> curve() {
        return rows % step == 0
                ? curve
                : Stream.concat(curve.stream(), Stream.of(now())).toList();
    }

    Tally tally() {
        return tally;
    }

    Figures figures() {
        return Figures.of(tally.total(), scores);
    }
}
