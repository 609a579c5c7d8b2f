package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Arrays;

/**
 * Watches the runs of equal labels, to tell when they come grouped and where each batch begins.
 *
 * <p>With the long-run click rate p, a run of c clicks has the size c(1 − p), and a run of n non-clicks the size np.
 * In shuffled rows both are about 1 or less. A cumulative sum test on the smaller of two neighbouring runs finds
 * grouping. One long run alone is not enough, since a real change looks the same. A second such test counts the pairs:
 * a weighted row that follows one with the same features and the other label. Where few rows are distinct, such pairs
 * also come by chance. So only those count whose weights look like totals: two or more whole clicks, and not the
 * weights of the rows before.
 */
final class LabelRuns {
    private static final double ALLOWANCE = 5;

    /** Unless the weights vary as totals do, a row adds at most this to the size of its run. */
    private static final double MOST_A_ROW = 2;

    private static final double THRESHOLD = 10;
    private static final double MAX_SCORE = 40;
    private static final double PAIR_THRESHOLD = 4;
    private static final double UNPAIRED_COST = 0.5;
    private static final double KEPT_A_RUN = 0.99;
    private static final double IMBALANCE_SHARE = 0.1;

    /** A run with this many times the rows of any recent one is taken as a real change. */
    private static final int OVERLONG = 8;

    /** These three are indexed by label, 1 for a click: the faded total weight, and the weight of the latest run. */
    private final double[] totals = {0.5, 0.5};

    private final double[] runs = new double[2];

    /** How far from the long-run rate a batch would usually be, if batches began with this label. */
    private final double[] imbalances = new double[2];

    /** The weight of the latest row of each label, and whether it differed from that of the one before. */
    private final double[] weights = new double[2];

    private final boolean[] varied = new boolean[2];

    private int label;
    private int openingLabel;
    private double rows;
    private double longestRows;
    private double score;
    private double pairScore;
    private long lastHash;

    private boolean grouped;

    /** What a row is to the rows before it. */
    enum Role {
        CONTINUES_BATCH,
        BEGINS_BATCH,
        COMPLETES_PAIR
    }

    Role add(Features x, boolean click, double weight) {
        int next = click ? 1 : 0;
        boolean flipped = next != label;
        // Most rows are plain non-clicks. Such a row is seldom half of a pair, so it is not worth hashing.
        long hash = click || weight > 1 ? x.contentHash() : 0;
        boolean paired = flipped && hash == lastHash && Math.max(weight, weights[label]) > 1;
        lastHash = paired ? 0 : hash;
        varied[next] = weight != weights[next];
        weights[next] = weight;
        if (flipped) {
            boolean whole = weights[1] >= 2 && weights[1] == Math.rint(weights[1]) && (varied[0] || varied[1]);
            double evidence = paired ? (whole ? 1 : 0) : -UNPAIRED_COST;
            pairScore = Math.max(0, Math.min(2 * PAIR_THRESHOLD, pairScore + evidence));
            endRun(next);
        }
        runs[label] += weight;
        if (++rows > OVERLONG * (longestRows + 1)) {
            score = 0;
            pairScore = 0;
            grouped = false;
        }
        return paired
                ? Role.COMPLETES_PAIR
                : flipped && label == openingLabel ? Role.BEGINS_BATCH : Role.CONTINUES_BATCH;
    }

    boolean areGrouped() {
        return grouped;
    }

    private void endRun(int next) {
        totals[label] = KEPT_A_RUN * totals[label] + runs[label];
        // The first run of a stream has no partner yet, so each pair is judged by the rate that includes it.
        double rate = totals[1] / (totals[0] + totals[1]);
        if (!varied[0] || !varied[1]) {
            runs[label] = Math.min(runs[label], MOST_A_ROW * rows / (label == 1 ? 1 - rate : rate));
        }
        double clickRun = runs[1] * (1 - rate);
        double otherRun = runs[0] * rate;
        score = Math.max(0, Math.min(MAX_SCORE, score + Math.min(clickRun, otherRun) - ALLOWANCE));
        if (!grouped) {
            grouped = score >= THRESHOLD || pairScore >= PAIR_THRESHOLD;
            openingLabel = next;
            Arrays.fill(imbalances, 1);
        } else {
            grouped = score > 0 || pairScore > 0;
            double imbalance = Math.abs(clickRun - otherRun) / Math.sqrt(1 + clickRun + otherRun);
            imbalances[next] += IMBALANCE_SHARE * (imbalance - imbalances[next]);
            openingLabel = imbalances[next] < imbalances[1 - next] / 2 ? next : openingLabel;
        }
        longestRows = Math.max(rows, KEPT_A_RUN * longestRows);
        label = next;
        runs[next] = 0;
        rows = 0;
    }

    void write(StateSink out) {
        out.putDoubles(totals);
        out.putDoubles(runs);
        out.putDoubles(imbalances);
        out.putDoubles(new double[] {rows, longestRows, score, pairScore});
        out.putDoubles(weights);
        out.putBoolean(varied[0]);
        out.putBoolean(varied[1]);
        out.putLong(lastHash);
        out.putBoolean(label == 1);
        out.putBoolean(openingLabel == 1);
        out.putBoolean(grouped);
    }

    void read(StateReader in) throws IOException {
        in.getSums(totals);
        in.getSums(runs);
        in.getSums(imbalances);
        rows = in.getSum();
        longestRows = in.getSum();
        score = in.getSum();
        pairScore = in.getSum();
        in.getSums(weights);
        varied[0] = in.getBoolean();
        varied[1] = in.getBoolean();
        lastHash = in.getLong();
        label = in.getBoolean() ? 1 : 0;
        openingLabel = in.getBoolean() ? 1 : 0;
        grouped = in.getBoolean();
    }
}
