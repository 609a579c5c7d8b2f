package dev.regretless.migrate;

import dev.regretless.learn.auto.Constant;
import dev.regretless.learn.math.Covariance;
import dev.regretless.state.BadStateException;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import org.ejml.data.DMatrixRMaj;

/**
 * The blend of {@link FirstAuto}: weights w with a Gaussian posterior of covariance S. Its inputs were the logits of
 * the slow descent, the fast descent and the two filters, and then the same four inputs for each field as today.
 *
 * <p>The slow descent is dropped by conditioning the posterior on its weight being 0. That moves its weight to the
 * inputs that stand in for it best: w −= S₀·w₀/S₀₀, and S −= S₀S₀ᵀ/S₀₀, where S₀ is the first column of S.
 */
final class FirstAutoBlend {
    private static final int GROUP = 4;

    /** The place of a field's level among its inputs. */
    private static final int LEVEL = 2;

    /** Today's fourth logit is new. It is nearly the narrow filter's, so it starts with little room to move. */
    private static final int NEW_INPUT = 3;

    private static final double NEW_INPUT_TRUST = 0.1;

    private final double[] weights;
    private final Covariance covariance = Covariance.batched();

    private FirstAutoBlend(double[] weights) {
        this.weights = weights;
    }

    /** The gradient of the mini-batch that was under way is left out. */
    static FirstAutoBlend read(StateReader in, int fields) throws IOException {
        int inputs = in.getCount(GROUP * (fields + 1));
        StateReader.require(inputs % GROUP == 0, "its blend does not fit its fields");
        in.getDoubles(inputs);
        var blend = new FirstAutoBlend(in.getDoubles(GROUP * (FirstAuto.MAX_FIELDS + 1)));
        in.getLongs(3);
        blend.covariance.read(in, inputs);
        if (inputs > 0) {
            blend.dropSlowDescent();
        }
        return blend;
    }

    private void dropSlowDescent() throws BadStateException {
        double[] slow = new double[covariance.size()];
        double[] column = new double[slow.length];
        slow[0] = 1;
        covariance.times(slow, column);
        StateReader.require(column[0] > 0, "its blend has an impossible variance");
        double step = weights[0] / column[0];
        for (int i = 0; i < column.length; i++) {
            weights[i] -= step * column[i];
        }
        covariance.subtract(1 / column[0], column);
    }

    /** Makes up for a field's level input being larger by a factor. */
    void scaleLevelInput(int coordinate, double factor) {
        weights[GROUP * (coordinate + 1) + LEVEL] /= factor;
    }

    /** Writes today's form, with no mini-batch under way. */
    void write(StateSink out) {
        int inputs = covariance.size();
        out.putLong(inputs);
        out.putDoubles(new double[2 * inputs]);
        for (int i = 0; i < weights.length; i++) {
            out.putDouble(i == NEW_INPUT ? 0 : weights[oldPlace(i)]);
        }
        out.putDoubles(new double[5]);
        out.putLong(0);
        if (inputs > 0) {
            writeCovariance(out, covariance.toMatrix());
        }
        out.putLong(0);
    }

    private static void writeCovariance(StateSink out, DMatrixRMaj old) {
        for (int i = 0; i < old.numRows; i++) {
            for (int j = 0; j < old.numRows; j++) {
                if (i != NEW_INPUT && j != NEW_INPUT) {
                    out.putDouble(old.get(oldPlace(i), oldPlace(j)));
                } else {
                    out.putDouble(i == j ? NEW_INPUT_TRUST * Constant.UNMODERATED_TRUST.released() : 0);
                }
            }
        }
    }

    private static int oldPlace(int input) {
        return input < NEW_INPUT ? input + 1 : input;
    }
}
