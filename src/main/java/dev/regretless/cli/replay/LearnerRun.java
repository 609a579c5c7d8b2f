package dev.regretless.cli.replay;

import dev.regretless.feature.Example;
import dev.regretless.measure.Tally;
import dev.regretless.model.Model;
import dev.regretless.predict.ModelSettings;
import dev.regretless.settings.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One learner's run over the rows, with its learning curve. */
public final class LearnerRun {
    private static final int MAX_POINTS = 200;

    private final Model model;
    private final List<Point> curve = new ArrayList<>();
    private long rows;
    private long step = 10;

    /** A point of the learning curve, as cumulative sums from the start. */
    record Point(long examples, double weight, double loss, double constantLoss) {}

    LearnerRun(ModelSettings settings) {
        this.model = new Model(settings);
    }

    public Model model() {
        return model;
    }

    String learner() {
        return Options.spelling(model.status().settings().type());
    }

    List<Point> curve() {
        return curve;
    }

    double take(Example row) {
        double probability = model.take(row);
        if (++rows % step == 0) {
            mark();
        }
        return probability;
    }

    /** Adds a point to the curve. A full curve first drops every other point, which keeps its size bounded. */
    void mark() {
        Tally tally = model.publish().tally();
        if (curve.size() == MAX_POINTS) {
            IntStream.range(0, MAX_POINTS / 2).forEach(curve::remove);
            step *= 2;
        }
        if (tally.exampleCount() > 0) {
            curve.add(new Point(tally.exampleCount(), tally.weight(), tally.loss(), tally.constantLoss()));
        }
    }
}
