package dev.regretless.learn.sparse;

import dev.regretless.feature.Features;
import dev.regretless.learn.Learner;
import dev.regretless.learn.SharedContext;
import dev.regretless.learn.math.Exponential;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Slot;
import dev.regretless.table.Slots;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * FTRL-Proximal (McMahan et al., "Ad click prediction: a view from the trenches", KDD 2013).
 *
 * <p>With a half-life, it minimises the same objective with each past example discounted by 2^(−age/halfLife). The
 * discount multiplies z and √n by the same factor, and is applied lazily when a feature is next used.
 */
public final class Ftrl implements Learner {
    private static final int Z = 0;
    /** The slot stores √n where the paper stores n, which saves a square root. */
    private static final int ROOT_N = 1;

    private static final int LEARNED_AT = 2;

    /** Keeps a weight finite when β and l2 are 0 and g² has underflowed. */
    private static final double MIN_PRECISION = 1e-100;

    /** The paper's α, β, λ₁ and λ₂. */
    public record Rule(double alpha, double beta, double l1, double l2) {}

    private final Rule rule;
    private final double fadePerExample;
    private final FeatureTable table;
    private final Slots claimed = new Slots();
    private double[] weights = new double[0];
    private long examples;

    /** A half-life of 0 turns discounting off. */
    public Ftrl(Rule rule, double halfLife, long memoryBytes) {
        this.rule = rule;
        this.fadePerExample = halfLife == 0 ? 0 : StrictMath.log(2) / halfLife;
        this.table = new FeatureTable(halfLife == 0 ? 2 : 3, memoryBytes);
    }

    @Override
    public double logit(Features x) {
        return score(x, table.find(x), new double[x.size()]);
    }

    @Override
    public double learn(Features x, boolean click, double weight) {
        double z = claim(x);
        double r = Logistic.residual(Logistic.clamp(z), click) * weight;
        double perAlpha = 1 / rule.alpha;
        for (int i = 0; i < x.size(); i++) {
            Slot slot = claimed.of(i);
            double g = r * x.value(i);
            double before = slot.get(ROOT_N);
            double after = Math.sqrt(before * before + g * g);
            // √n is written before z and read after it, so that a concurrent reader errs towards 0. The order is not
            // guaranteed on every processor, because fences here slow learning by 5% or more.
            slot.set(ROOT_N, after);
            slot.set(Z, slot.get(Z) + g - weights[i] * (after - before) * perAlpha);
        }
        examples++;
        return z;
    }

    /** Takes one {@link ImplicitStep}. Each showing adds its own g to z and its own g² to n, as it would alone. */
    @Override
    public double learnCounts(Features x, double clicks, double others) {
        if (ImplicitStep.isOneExample(clicks, others)) {
            return learn(x, clicks > 0, clicks + others);
        }
        double z = claim(x);
        stepAt(ImplicitStep.solve(at -> stepAt(at, x, clicks, others, false)), x, clicks, others, true);
        examples++;
        return z;
    }

    /** Returns the logit after a step with the gradients at the logit {@code at}, and takes the step if told to. */
    private double stepAt(double at, Features x, double clicks, double others, boolean take) {
        double ifClick = Logistic.residual(at, true);
        double ifNone = Logistic.residual(at, false);
        double r = clicks * ifClick + others * ifNone;
        double squares = clicks * ifClick * ifClick + others * ifNone * ifNone;
        double least = Math.max(rule.beta + rule.alpha * rule.l2, MIN_PRECISION);
        double z = x.offset();
        for (int i = 0; i < x.size(); i++) {
            Slot slot = claimed.of(i);
            double before = slot.get(ROOT_N);
            double after = Math.sqrt(before * before + squares * x.value(i) * x.value(i));
            double sum = slot.get(Z) + r * x.value(i) - weights[i] * (after - before) / rule.alpha;
            z -= (sum - Math.max(-rule.l1, Math.min(rule.l1, sum))) * rule.alpha / (least + after) * x.value(i);
            if (take) {
                slot.set(ROOT_N, after);
                slot.set(Z, sum);
            }
        }
        return z;
    }

    /** Claims the row's slots, fills {@link #weights}, applies the discount that is due, and returns the logit. */
    private double claim(Features x) {
        table.claim(x, claimed);
        if (weights.length < x.size()) {
            weights = new double[2 * x.size()];
        }
        double z = score(x, claimed, weights);
        for (int i = 0; fadePerExample != 0 && i < x.size(); i++) {
            Slot slot = claimed.of(i);
            double fade = fade(slot);
            slot.set(Z, slot.get(Z) * fade);
            slot.set(ROOT_N, slot.get(ROOT_N) * fade);
            slot.set(LEARNED_AT, (double) examples);
        }
        return z;
    }

    @Override
    public double[] explain(Features x) {
        double[] shares = new double[x.size()];
        score(x, table.find(x), shares);
        Arrays.setAll(shares, i -> shares[i] * x.value(i));
        return shares;
    }

    @Override
    public SharedContext sharing(Features context) {
        var slots = new Slots();
        return new SummedContext(
                context, x -> new SummedContext.Sums(sum(0, x, table.find(x, slots), new double[x.size()]), 0));
    }

    private double score(Features x, Slots slots, double[] w) {
        return Logistic.limit(sum(x.offset(), x, slots, w));
    }

    /** Adds each feature's term to a start, and puts its weight in {@code w}. */
    private double sum(double start, Features x, Slots slots, double[] w) {
        double z = start;
        double least = Math.max(rule.beta + rule.alpha * rule.l2, MIN_PRECISION);
        double alpha = rule.alpha;
        double l1 = rule.l1;
        boolean fades = fadePerExample != 0;
        boolean sparse = l1 != 0;
        for (int i = 0; i < x.size(); i++) {
            Slot slot = slots.of(i);
            double fade = fades ? fade(slot) : 1;
            double sum = slot.get(Z) * fade;
            double excess = sparse ? sum - Math.max(-l1, Math.min(l1, sum)) : sum;
            w[i] = -excess * alpha / (least + slot.get(ROOT_N) * fade);
            z += w[i] * x.value(i);
        }
        return z;
    }

    private double fade(Slot slot) {
        // A reader's count of examples may be older than the slot.
        return Exponential.of(-fadePerExample * Math.max(0, (double) examples - slot.get(LEARNED_AT)));
    }

    @Override
    public FeatureTable table() {
        return table;
    }

    @Override
    public void write(StateSink out) {
        writeWeights(out);
        table.write(out);
    }

    @Override
    public void read(StateReader in) throws IOException {
        readWeights(in);
        table.read(in);
    }

    @Override
    public List<FeatureTable> tables() {
        return List.of(table);
    }

    @Override
    public void writeWeights(StateSink out) {
        out.putLong(examples);
    }

    @Override
    public void readWeights(StateReader in) throws IOException {
        examples = in.getLong();
    }
}
