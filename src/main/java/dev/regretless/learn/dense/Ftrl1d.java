package dev.regretless.learn.dense;

import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Features;
import dev.regretless.feature.FieldKind;
import dev.regretless.feature.Tags;
import dev.regretless.input.InvalidInputException;
import dev.regretless.learn.Learner;
import dev.regretless.learn.RowRule;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;

/**
 * The learner of McMahan and Streeter, "Open problem: better bounds for online logistic regression" (COLT 2012), for
 * one input in {−1, 0, 1}. It plays w = ln((P + λ)/(N + λ)) with λ = 1/√B, where P and N count the examples whose label
 * agreed and disagreed with the input's sign.
 */
public final class Ftrl1d implements Learner {
    /** It takes one numeric field, whose value is −1, 0 or 1. */
    public static final RowRule ONE_INPUT = new RowRule() {
        @Override
        public boolean takesAnyRow() {
            return false;
        }

        @Override
        public void check(Features x) {
            if (x.size() > 1 || (x.size() == 1 && Math.abs(x.value(0)) != 1)) {
                throw new InvalidInputException(
                        "features", "ftrl-1d takes one numeric field, whose value is -1, 0 or 1");
            }
        }

        @Override
        public void check(FeatureSettings features) {
            if (features.intercept()
                    || !features.crosses().isEmpty()
                    || features.fields().containsValue(FieldKind.SCALED)) {
                throw new InvalidInputException(
                        "features.intercept", "ftrl-1d has one plain input: no intercept, crosses or scaled fields");
            }
        }

        @Override
        public FieldKind defaultKind() {
            return FieldKind.NUMERIC;
        }

        @Override
        public boolean defaultIntercept() {
            return false;
        }
    };

    private final double radius;
    private final double lambda;
    private final FeatureTable table;
    private final Features seen = new Features();
    private double agreed;
    private double disagreed;
    private boolean boundApplies = true;

    /** Readers use this and never the counts, so they cannot combine counts from different updates. */
    private double w;

    public Ftrl1d(double radius, long memoryBytes) {
        this.radius = radius;
        this.lambda = 1 / Math.sqrt(radius);
        this.table = new FeatureTable(0, memoryBytes);
    }

    @Override
    public double logit(Features x) {
        return Logistic.limit(input(x) * w + x.offset());
    }

    @Override
    public double learn(Features x, boolean click, double weight) {
        double z = logit(x);
        double agreement = click ? input(x) : -input(x);
        agreed += agreement > 0 ? weight : 0;
        disagreed += agreement < 0 ? weight : 0;
        updateWeight();
        boundApplies &= weight == 1 && x.offset() == 0;
        return z;
    }

    /** Its state is the two counts, so their order does not matter. */
    @Override
    public double learnCounts(Features x, double clicks, double others) {
        double z = logit(x);
        if (clicks > 0) {
            learn(x, true, clicks);
        }
        if (others > 0) {
            learn(x, false, others);
        }
        return z;
    }

    @Override
    public double[] explain(Features x) {
        double[] shares = new double[x.size()];
        Arrays.setAll(shares, i -> i == 0 ? input(x) * w : 0);
        return shares;
    }

    @Override
    public Features seen(Features x) {
        seen.clear();
        seen.add(0, Tags.NUMERIC, input(x));
        seen.setOffset(x.offset());
        return seen;
    }

    @Override
    public OptionalDouble denseRadius() {
        return OptionalDouble.of(radius);
    }

    @Override
    public OptionalDouble bound() {
        double logs = StrictMath.log(Math.max(1, agreed)) + StrictMath.log(Math.max(1, disagreed));
        double bound = lambda * (radius + 2 * StrictMath.log(2)) + logs + 2 / lambda + 2;
        return boundApplies ? OptionalDouble.of(bound) : OptionalDouble.empty();
    }

    private void updateWeight() {
        w = StrictMath.log((agreed + lambda) / (disagreed + lambda));
    }

    private static double input(Features x) {
        return x.size() == 0 ? 0 : Math.signum(x.value(0));
    }

    @Override
    public FeatureTable table() {
        return table;
    }

    @Override
    public void write(StateSink out) {
        out.putDouble(agreed);
        out.putDouble(disagreed);
        out.putBoolean(boundApplies);
    }

    @Override
    public void read(StateReader in) throws IOException {
        agreed = in.getDouble();
        disagreed = in.getDouble();
        boundApplies = in.getBoolean();
        updateWeight();
    }

    @Override
    public List<FeatureTable> tables() {
        return List.of(table);
    }

    @Override
    public void writeWeights(StateSink out) {
        write(out);
    }

    @Override
    public void readWeights(StateReader in) throws IOException {
        read(in);
    }
}
