package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.learn.Interactions;
import dev.regretless.learn.Learner;
import dev.regretless.learn.SharedContext;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.BoundedMemory;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.SlotReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * The learner that needs no tuning. The {@link LinearModel} scores a row's features and the terms of the {@link
 * FoundCrosses} and of {@link Recency}, the {@link Factors} correct its logit while that helps, and {@link Calibration}
 * corrects the result. {@link RowCounts} remembers the rows that came as large counts.
 *
 * <p>Whatever weighs other parts learns from the inputs that a row was scored with. The linear model and the factors
 * learn when the {@link OpenBlock} closes. While labels come grouped, rows first wait in a {@link
 * ShuffleBuffer} until their batch is whole.
 */
public final class Auto implements Learner {
    private static final int RESIZE_EVERY = 4096;

    private static final double FIRST_BATCH_SHARE = 1.0 / 8;

    private final LinearModel linear;
    private final @Nullable InteractionLearners interactions;
    private final @Nullable Recency recency;
    private final Calibration calibration;
    private final OpenBlock block;
    private final UsualWeight usualWeight = new UsualWeight();
    private final RowCounts rowCounts = new RowCounts();
    private final Dispersion dispersion = new Dispersion();
    private final LabelRuns runs = new LabelRuns();
    private final ShuffleBuffer buffer = new ShuffleBuffer(this::learnNow);
    private final MemoryShares memory;
    private final Features seen = new Features();
    private RowScorer learning;
    private double lastOffset;
    private double examples;
    private long steps;

    public Auto(
            Constants constants, boolean intercept, boolean findsInteractions, boolean usesRecency, long memoryBytes) {
        linear = new LinearModel(constants, intercept, memoryBytes);
        block = new OpenBlock(linear);
        calibration = new Calibration(constants);
        interactions = findsInteractions
                ? new InteractionLearners(new FoundCrosses(linear), new Factors(constants, linear.index(), intercept))
                : null;
        recency = usesRecency ? new Recency(linear) : null;
        memory = new MemoryShares(linear.table(), rowCounts.table(), buffer, interactions, recency, memoryBytes);
        learning = new RowScorer(linear, calibration, rowCounts, new FoundTerms(CrossSet.EMPTY, null), null);
    }

    private CrossSet crosses() {
        return interactions == null ? CrossSet.EMPTY : interactions.crosses().inUse();
    }

    private @Nullable Factors servedFactors() {
        return interactions != null && interactions.factors().areServed() ? interactions.factors() : null;
    }

    private RowScorer scorer() {
        return new RowScorer(linear, calibration, rowCounts, new FoundTerms(crosses(), recency), servedFactors());
    }

    @Override
    public double logit(Features x) {
        return scorer().logit(x);
    }

    @Override
    public double score(Features x) {
        return writersScorer().logit(x, block.termsOfOthers(steps));
    }

    @Override
    public SharedContext sharing(Features context) {
        return new FoldedContext(linear, recency, scorer(), context);
    }

    @Override
    public double[] explain(Features x) {
        return scorer().explain(x);
    }

    @Override
    public InteractionShares explainInteractions(Features x) {
        return scorer().explainInteractions(x);
    }

    @Override
    public double learn(Features x, boolean click, double weight) {
        return learn(x, click, weight, Double.NaN);
    }

    @Override
    public double learn(Features x, boolean click, double weight, double served) {
        lastOffset = x.offset() + linear.offset();
        LabelRuns.Role role = runs.add(x, click, weight);
        if (!runs.areGrouped() && buffer.isEmpty()) {
            var labels = Labels.of(click, weight);
            return step(x, labels.times(usualWeight.add(labels, steps)), Tempering.NONE, OptionalDouble.of(served));
        }
        double logit = score(x);
        buffer.add(x, click, weight, role);
        if (!runs.areGrouped()) {
            buffer.release();
        }
        return logit;
    }

    @Override
    public double learnCounts(Features x, double clicks, double others) {
        if (clicks + others == 1 && clicks * others == 0) {
            return learn(x, clicks > 0, 1);
        }
        lastOffset = x.offset() + linear.offset();
        return learnNow(x, new Labels(clicks, others, true));
    }

    private double learnNow(Features x, Labels labels) {
        double share = usualWeight.add(labels, steps);

        if (!labels.counted()) {
            return step(x, labels.times(share), Tempering.NONE, OptionalDouble.empty());
        }
        double logit = score(x);
        var tempering = Tempering.of(share, labels.weight(), learning.linearRow());
        double spread = linear.index().locate(x, new int[x.size()])
                ? learning.linearRow().narrowSpread
                : Double.POSITIVE_INFINITY;
        double curvature = Labels.of(true, 1).at(logit).curvature();
        // The first batch brings half the information that the row's logit has already, and at most a share of the
        // row's.
        double firstSize =
                Math.min(0.5 / (curvature * spread), Math.max(1 / curvature, labels.weight() * FIRST_BATCH_SHARE));
        CountSplitter.split(
                labels.clicks(),
                labels.others(),
                firstSize,
                steps,
                batch -> step(x, batch, tempering, OptionalDouble.empty()));
        // Its fields may have been unknown when it was first read.
        score(x);
        rowCounts.add(RowCounts.hashSum(learning.linearRow(), x.size()), x.offset(), labels, linear.usualCurvature());
        return logit;
    }

    private RowScorer writersScorer() {
        if (!learning.uses(crosses(), recency, servedFactors())) {
            learning = scorer();
        }
        return learning;
    }

    /**
     * Scores a row, teaches the parts that weigh the others, and returns the logit from before.
     *
     * @param served its probability or NaN. It is empty for a row that is counted or shuffled: those are picked by
     *     their labels, so the last stage does not learn from them.
     */
    private double step(Features x, Labels whole, Tempering tempering, OptionalDouble served) {
        RowScorer scorer = writersScorer();
        Features all = scorer.expand(x);
        LinearRow row = scorer.linearRow();
        if (!block.read(all, row)) {
            double withoutNewFields = logit(x);
            linear.addFields(all);
            step(x, whole, tempering, served);
            return withoutNewFields;
        }
        Labels labels = whole.times(tempering.share());
        double offset = scorer.offset(x);
        double score = linear.score(row);
        var step = new LearningStep(
                labels,
                tempering,
                offset,
                score,
                labels.at(offset + score),
                labels.weight() * linear.usualCurvature(),
                dispersion.add(labels, offset + score),
                1,
                ++steps);
        double logit = scorer.withFactors(x, offset, score);
        if (Double.isNaN(logit)) {
            // Learning from it would spread the damage to every feature of the row.
            return logit;
        }
        double before = scorer.served(x, logit);
        examples += whole.examples();
        if (!labels.counted()) {
            rowCounts.age(Math.min(1, step.information()));
        }
        if (served.isPresent()) {
            calibration.add(logit, served.getAsDouble(), labels.times(1 / step.dispersion()));
        } else {
            calibration.passOver(step);
        }
        Derivatives d = scorer.factorRow() == null ? step.derivatives() : labels.at(logit);
        if (interactions != null) {
            interactions.crosses().observe(x, scorer, step, d);
            interactions.factors().weigh(x, row, scorer.factorRow(), step);
        }
        if (recency != null) {
            recency.observe(x, scorer, step, d);
        }
        linear.watch(step);
        block.add(all, x.size(), step);
        // Each batch of a row of counts is sized for a model that has learned the one before.
        if (labels.counted() || block.isFull(steps)) {
            block.close(this::learnFactors);
        }
        if (interactions != null) {
            interactions.crosses().review((long) examples);
        }
        if (recency != null) {
            recency.review((long) examples);
            memory.followRecency();
        }
        if (steps % RESIZE_EVERY == 0) {
            memory.followGrowth();
        }
        return before;
    }

    private void learnFactors(LinearRow row, int ownEnd, LearningStep step) {
        if (interactions != null) {
            interactions.factors().learn(row, ownEnd, step);
        }
    }

    @Override
    public void show(Features x) {
        if (recency != null) {
            recency.show(x);
            memory.followRecency();
        }
    }

    @Override
    public void settle() {
        buffer.release();
        block.close(this::learnFactors);
    }

    @Override
    public void setClock(long wallMillis, long windowMillis) {
        if (recency != null) {
            recency.clock().set(wallMillis, windowMillis);
        }
    }

    @Override
    public Features seen(Features x) {
        seen.set(x);
        seen.setOffset(lastOffset);
        return seen;
    }

    @Override
    public Optional<Interactions> interactions() {
        var remembered = recency == null
                ? new Interactions.Recency(List.of(), 0)
                : new Interactions.Recency(recency.describe(), recency.table().size());
        if (interactions != null) {
            return Optional.of(new Interactions(
                    interactions.crosses().describe(), interactions.factors().describe(), remembered));
        }
        return remembered.tracks().isEmpty()
                ? Optional.empty()
                : Optional.of(new Interactions(
                        List.of(), new Interactions.Factors(false, FactorRow.RANK, 0, List.of(), 0), remembered));
    }

    @Override
    public BoundedMemory table() {
        return memory;
    }

    @Override
    public long matrixBytes() {
        return linear.matrixBytes() + block.bytes(steps) + ServedBatch.BYTES;
    }

    @Override
    public void write(StateSink out) {
        out.putLong(steps);
        out.putDouble(examples);
        memory.write(out);
        dispersion.write(out);
        runs.write(out);
        buffer.write(out);
        rowCounts.write(out);
        linear.write(out);
        if (interactions != null) {
            interactions.crosses().write(out);
            interactions.factors().write(out);
        }
        linear.writeRarities(out);
        usualWeight.write(out);
        block.write(out);
        calibration.write(out);
        if (recency != null) {
            recency.write(out);
        }
    }

    @Override
    public void read(StateReader in) throws IOException {
        readFeatures(in);
        linear.readRarities(in);
        usualWeight.read(in);
        block.read(in);
        calibration.read(in);
        if (recency != null) {
            recency.read(in, memory::followRecency);
        }
    }

    /** Loads the features, crosses and factors into a new learner, whose other parts start empty. */
    public void readFeatures(StateReader in) throws IOException {
        steps = in.getTotal();
        examples = in.getSum();
        memory.read(in);
        dispersion.read(in);
        runs.read(in);
        buffer.read(in);
        rowCounts.read(in);
        linear.read(in);
        if (interactions != null) {
            interactions.crosses().read(in);
            interactions.factors().read(in);
        }
    }

    /**
     * Loads the linear model alone into a new learner, whose other parts start empty. The features may come to the
     * whole memory cap, and the rarest are then evicted down to their share of it.
     *
     * @param learned how many examples the linear model has learned
     */
    public void readLinear(StateReader in, long learned, SlotReader slots) throws IOException {
        steps = learned;
        examples = (double) learned;
        linear.table().limit(memory.cap());
        linear.read(in, slots);
        memory.limit(memory.cap());
    }

    @Override
    public List<FeatureTable> tables() {
        var tables = new ArrayList<>(List.of(linear.table(), rowCounts.table()));
        if (interactions != null) {
            tables.add(interactions.factors().table());
        }
        if (recency != null) {
            tables.add(recency.table());
        }
        return tables;
    }

    @Override
    public void writeWeights(StateSink out) {
        if (recency != null) {
            recency.writeWeights(out);
        }
        calibration.writeWeights(out);
        rowCounts.writeWeights(out);
        linear.writeWeights(out);
        if (interactions != null) {
            interactions.crosses().writeWeights(out);
            interactions.factors().writeWeights(out);
        }
    }

    @Override
    public void readWeights(StateReader in) throws IOException {
        if (recency != null) {
            recency.readWeights(in);
        }
        calibration.readWeights(in);
        rowCounts.readWeights(in);
        linear.readWeights(in);
        if (interactions != null) {
            interactions.crosses().readWeights(in);
            interactions.factors().readWeights(in);
        }
    }
}
