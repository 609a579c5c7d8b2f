package dev.regretless.measure.regret;

import dev.regretless.learn.math.Exponential;
import dev.regretless.table.KeyRing;
import java.util.Arrays;
import java.util.List;

/** The loss of fixed weights on a window of examples, with one coordinate for each distinct feature in the window. */
final class WindowLoss {
    /** Row t's features are from {@code starts[t]} to {@code starts[t + 1]} of the columns and values. */
    private final int[] starts;

    private final int[] columns;
    private final double[] values;
    private final double[] offsets;
    private final double[] weights;

    /** 1 for a click and −1 for none. */
    private final double[] signs;

    private final int dimension;

    WindowLoss(List<RowChunk.Row> rows) {
        starts = new int[rows.size() + 1];
        columns = new int[rows.stream().mapToInt(RowChunk.Row::size).sum()];
        values = new double[columns.length];
        offsets = rows.stream().mapToDouble(RowChunk.Row::offset).toArray();
        weights = rows.stream().mapToDouble(RowChunk.Row::weight).toArray();
        signs = rows.stream().mapToDouble(row -> row.click() ? 1 : -1).toArray();
        var index = new KeyRing(0, Integer.MAX_VALUE);
        for (int t = 0; t < rows.size(); t++) {
            starts[t + 1] = place(rows.get(t), starts[t], index);
        }
        dimension = index.size();
    }

    private int place(RowChunk.Row row, int from, KeyRing index) {
        for (int i = 0; i < row.size(); i++) {
            long known = index.find(row.key(i));
            columns[from + i] = (int) (known >= 0 ? known : index.add(row.key(i)));
            values[from + i] = row.value(i);
        }
        return from + row.size();
    }

    int dimension() {
        return dimension;
    }

    /** Each row's logit under the weights u. */
    double[] logits(double[] u) {
        double[] z = new double[offsets.length];
        for (int t = 0; t < z.length; t++) {
            z[t] = logit(t, u);
        }
        return z;
    }

    /** Returns the loss at those logits. */
    double at(double[] z) {
        double total = 0;
        for (int t = 0; t < z.length; t++) {
            total += weights[t] * loss(signs[t] * z[t], Exponential.of(-Math.abs(z[t])));
        }
        return total;
    }

    /** Like {@link #at}, and also computes the loss's gradient with respect to the weights that gave those logits. */
    double withGradient(double[] z, double[] into) {
        Arrays.fill(into, 0);
        double total = 0;
        for (int t = 0; t < z.length; t++) {
            double margin = signs[t] * z[t];
            double small = Exponential.of(-Math.abs(margin));
            total += weights[t] * loss(margin, small);
            addToGradient(t, -signs[t] * weights[t] * (margin > 0 ? small : 1) / (1 + small), into);
        }
        return total;
    }

    /** Takes e^−|margin| too. The result never becomes model state, so it may use the faster Math.log. */
    private static double loss(double margin, double small) {
        return (margin < 0 ? -margin : 0) + Math.log(1 + small);
    }

    private double logit(int t, double[] u) {
        double z = offsets[t];
        for (int i = starts[t]; i < starts[t + 1]; i++) {
            z += u[columns[i]] * values[i];
        }
        return z;
    }

    private void addToGradient(int t, double residual, double[] gradient) {
        for (int i = starts[t], end = starts[t + 1]; i < end; i++) {
            gradient[columns[i]] += residual * values[i];
        }
    }
}
