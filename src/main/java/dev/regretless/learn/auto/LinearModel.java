package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.Tags;
import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Halves;
import dev.regretless.table.Slot;
import dev.regretless.table.SlotReader;
import dev.regretless.table.Slots;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The part of {@link Auto} that is a sum over features. Each feature's slot holds four cheap base learners: gradient
 * descent, Bayesian filters with a narrow and a wide prior, and click counts. A {@link Blend} learns how much weight to
 * give each of them and each field. Any thread may fold its {@link Term}s while one learns.
 */
final class LinearModel {

    private static final int FIRST_STEPS = 64;

    /** The fields' statistics settle early, so after this much information they come from a sample of the rows. */
    private static final double FIELD_SAMPLE_FROM = 3000;

    private static final double LEAST_FIELD_SAMPLE = 1.0 / 16;

    private static final int SHARES_EVERY = 8;

    /** So many terms claim their slots at once. Eviction spares those, so they must be few beside a small table. */
    private static final int CLAIMED_AT_ONCE = 64;

    private final Constants constants;
    private final FeatureTable table;
    private final FieldIndex index = new FieldIndex();
    private final FieldStatistics[] fields =
            Stream.generate(FieldStatistics::new).limit(FieldIndex.MAX_FIELDS).toArray(FieldStatistics[]::new);
    private final Offset offset;
    private final Blend blend;
    private final StreamChanges changes;

    private final Features claimed = new Features();
    private final Slots slots = new Slots();

    private Rates rates;
    private double[] inputs = new double[0];
    private double ratedFeatures = 1;
    private double ratedInformation = 1;
    private double information;
    private long steps;
    private long features;
    private long revision;

    LinearModel(Constants constants, boolean intercept, long memoryBytes) {
        this.constants = constants;
        this.table = new FeatureTable(Term.WORDS, memoryBytes);
        this.offset = new Offset(constants, intercept);
        this.blend = Inputs.newBlend(constants);
        this.changes = new StreamChanges(constants);
        this.rates = Rates.of(constants, 1, 1);
    }

    FeatureTable table() {
        return table;
    }

    FieldIndex index() {
        return index;
    }

    /** Returns what is added to every score: the overall log-odds. */
    double offset() {
        return offset.logOdds();
    }

    double score(LinearSums row) {
        return row.score(blend.weights(), offset.lag());
    }

    Rates rates() {
        return rates;
    }

    FieldStatistics field(int coordinate) {
        return fields[coordinate];
    }

    double[] weights() {
        return blend.weights();
    }

    /** Returns the overall odds of a click. */
    double odds() {
        return offset.odds();
    }

    double featuresPerRow() {
        return ratedFeatures;
    }

    /** Returns a number that changes whenever folding may give other terms. For the writer. */
    long revision() {
        return revision + table.revision();
    }

    /** Makes all of a row's fields known. */
    void addFields(Features x) {
        index.add(x);
        revision++;
    }

    /** Tests the stream for a change, with a step that has just been scored. */
    void watch(LearningStep step) {
        information += Math.min(1, step.information());
        double score = Logistic.clamp(step.offset() + step.score()) - step.offset();
        if (changes.observe(score, step.labels(), step.derivatives())) {
            blend.inflateVariances(constants.of(Constant.BLEND_RESET));
        }
    }

    /** Whether a step is in the sample for {@link #observeFields}. */
    boolean isObserved(LearningStep step) {
        return step.uniform() < Math.max(LEAST_FIELD_SAMPLE, FIELD_SAMPLE_FROM / (1 + information));
    }

    /** Learns how far to trust each base learner and field, from a row that has the terms that it was scored with. */
    void weigh(LinearRow row, LearningStep step) {
        inputs = Vectors.zeros(inputs, Inputs.start(index.size()));
        double logit = step.offset() + row.fillInputs(inputs, offset.lag()) + Vectors.dot(inputs, blend.weights());
        if (blend.update(inputs, step, logit)) {
            double rate = constants.of(Constant.PRIOR_RATE);
            for (int c = 0; c < index.size(); c++) {
                fields[c].updatePrior(rate);
            }
        }
    }

    /** Adds such a row to the statistics of its fields. */
    void observeFields(LinearRow row, LearningStep step) {
        double gradient = TermStep.filterStep(
                        step.labels(), step.offset() + offset.lag(), row.narrowMean, row.narrowSpread)
                .gradient();
        double information = usualCurvature();
        for (int i = row.from(); i < row.to(); i++) {
            Term term = row.term(i);
            FieldStatistics field = fields[term.coordinate];
            if (Tags.form(term.tag) == Tags.CATEGORY) {
                field.observeCategory(term.level, rates.levelFading());
                field.rarity.observe(term.sightings(), information, rates);
                if (step.dither() % SHARES_EVERY == 0) {
                    double ofAnyCategory = weights()[Inputs.start(term.coordinate) + Inputs.PRESENCE] + term.imputed;
                    field.rarity.observeShare(row.share(i) - row.value(i) * ofAnyCategory, term.timesSeen);
                }
            } else {
                field.observeNumber(term.isPlain ? term.level : Term.levelOf(row.number(i)));
            }
            // This is the derivative with respect to the logarithm of the feature's prior variance.
            field.observeSlope(gradient * row.value(i) * term.narrowMean * term.narrowVariance * term.narrowPrior);
        }
    }

    /** Counts a block that is about to be learned. The first rows set the rates at which they are learned. */
    void count(int rows, int featureCount) {
        steps += rows;
        features += featureCount;
        if (steps < FIRST_STEPS) {
            updateRates();
        }
    }

    /** Has the terms of a row that was just read learn it. */
    void learn(LinearRow row, LearningStep step) {
        TermStep.apply(row, rates, step, step.offset() + offset.lag(), changes.era());
        offset.add(step.labels());
    }

    /** Ends a block, by storing those of its terms that have learned. */
    void store(Term[] terms, int count, long dither) {
        for (int from = 0; from < count; from += CLAIMED_AT_ONCE) {
            int to = Math.min(count, from + CLAIMED_AT_ONCE);
            claimed.clear();
            for (int t = from; t < to; t++) {
                if (terms[t].rows > 0) {
                    claimed.add(terms[t].key, 0, 1);
                }
            }
            table.claim(claimed, slots);
            for (int t = from, next = 0; t < to; t++) {
                if (terms[t].rows > 0) {
                    Slot slot = slots.of(next++);
                    terms[t].store(slot.words(), slot.start(), rates, dither);
                }
            }
        }
        updateRates();
    }

    private void updateRates() {
        updateRates((double) features / (double) steps, offset.information());
        revision++;
    }

    private void updateRates(double featuresPerRow, double baseInformation) {
        ratedFeatures = featuresPerRow;
        ratedInformation = baseInformation;
        rates = Rates.of(constants, featuresPerRow, baseInformation);
    }

    /** Forgets what is known about a tag's field, and lets the blend adapt, for when a cross comes or goes. */
    void restartField(int tag) {
        for (int c = 0; c < index.size(); c++) {
            if (index.tag(c).equals(OptionalInt.of(tag))) {
                fields[c] = new FieldStatistics();
                IntStream.range(Inputs.start(c), Inputs.start(c + 1)).forEach(blend::reset);
            }
        }
        information = 0;
        revision++;
        blend.inflateVariances(constants.of(Constant.BLEND_RESET));
    }

    /** Returns the Fisher information of an example at the overall rate. */
    double usualCurvature() {
        return offset.information() / 4;
    }

    long matrixBytes() {
        return blend.bytes();
    }

    void write(StateSink out) {
        out.putLong(steps);
        out.putLong(features);
        out.putDouble(information);
        out.putDouble(ratedFeatures);
        out.putDouble(ratedInformation);
        changes.write(out);

        writeFields(out);
        blend.write(out);
        table.write(out);
    }

    void read(StateReader in) throws IOException {
        read(in, SlotReader.of(Term.WORDS, Halves::areFinite));
    }

    void read(StateReader in, SlotReader slots) throws IOException {
        steps = in.getTotal();
        features = in.getTotal();
        information = in.getSum();
        updateRates(in.getSum(), in.getSum());
        changes.read(in);

        readFields(in);
        blend.read(in, Inputs.start(index.size()));
        table.read(in, slots);
    }

    void writeWeights(StateSink out) {
        out.putDouble(ratedFeatures);
        out.putDouble(ratedInformation);
        writeFields(out);
        blend.writeWeights(out);
        writeRarities(out);
    }

    void readWeights(StateReader in) throws IOException {
        updateRates(in.getSum(), in.getSum());
        readFields(in);
        blend.readWeights(in);
        readRarities(in);
    }

    void writeRarities(StateSink out) {
        Arrays.stream(fields, 0, index.size()).forEach(field -> field.rarity.write(out));
    }

    void readRarities(StateReader in) throws IOException {
        for (int c = 0; c < index.size(); c++) {
            fields[c].rarity.read(in);
        }
    }

    private void writeFields(StateSink out) {
        offset.write(out);
        index.write(out);
        Arrays.stream(fields, 0, index.size()).forEach(field -> field.write(out));
    }

    private void readFields(StateReader in) throws IOException {
        offset.read(in);
        index.read(in);
        for (int c = 0; c < index.size(); c++) {
            fields[c].read(in);
        }
    }
}
