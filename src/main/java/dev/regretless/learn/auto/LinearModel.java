package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.Tags;
import dev.regretless.learn.math.Logistic;
import dev.regretless.learn.math.Vectors;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Halves;
import dev.regretless.table.SlotReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The part of {@link Auto} that is a sum over features. Each feature's slot holds four cheap base learners: gradient
 * descent, Bayesian filters with a narrow and a wide prior, and click counts. A {@link Blend} learns how much weight to
 * give each of them and each field. Any thread may read rows while one learns.
 */
final class LinearModel {

    /** The number of steps between recomputations of the rates. Early on, every step recomputes them. */
    private static final int RATES_EVERY = 64;

    /** The Fisher information after which the fields' statistics come from a sample of the rows. */
    private static final double FIELD_SAMPLE_FROM = 3000;

    private static final int SHARES_EVERY = 8;
    private static final double LEAST_FIELD_SAMPLE = 0.2;

    private final Constants constants;
    private final FeatureTable table;
    private final FieldIndex index = new FieldIndex();
    private final FieldStatistics[] fields =
            Stream.generate(FieldStatistics::new).limit(FieldIndex.MAX_FIELDS).toArray(FieldStatistics[]::new);
    private final Offset offset;
    private final Blend blend;
    private final StreamChanges changes;

    private Rates rates;
    private double[] inputs = new double[0];
    private double ratedFeatures = 1;
    private double ratedInformation = 1;
    private double information;
    private long steps;
    private long features;

    LinearModel(Constants constants, boolean intercept, long memoryBytes) {
        this.constants = constants;
        this.table = new FeatureTable(LinearRow.WORDS, memoryBytes);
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

    double share(LinearRow row, int feature) {
        return row.share(feature, blend.weights());
    }

    /** Looks up the features of a row, or of a block of rows, for a prediction. */
    void find(Features x, LinearRow row) {
        table.find(x, row.slots);
        row.reserve(x.size());
        index.locate(x, row.coordinates);
    }

    /** Adds up a range of the features that were found. */
    void read(Features x, int from, int to, LinearRow row) {
        row.clear();
        row.add(x, from, to, rates, fields, blend.weights(), offset.odds(), null);
    }

    /**
     * Reads a row for {@link #weigh}. If it has a new field, nothing is read, and the result is false: {@link
     * FieldIndex#add} must come first.
     */
    boolean readInputs(Features x, LinearRow row) {
        row.reserve(x.size());
        row.clear();
        if (!index.locate(x, row.coordinates)) {
            return false;
        }
        table.find(x, row.slots);
        inputs = Vectors.zeros(inputs, Inputs.start(index.size()));
        row.add(x, 0, x.size(), rates, fields, blend.weights(), offset.odds(), inputs);
        return true;
    }

    /** Learns how far to trust each base learner and field, from the row whose inputs were just read. */
    void weigh(Features x, LinearRow row, LearningStep step) {
        Labels labels = step.labels();
        double logit = step.offset() + step.score();
        Derivatives d = labels.at(logit);
        row.fillInputs(inputs, offset.lag());
        // A field's statistics settle early. From then on a sample of the rows serves, which saves a sixth of the time.
        if (step.uniform() < Math.max(LEAST_FIELD_SAMPLE, FIELD_SAMPLE_FROM / (1 + information))) {
            observeFields(x, row, step);
        }
        information += Math.min(1, step.information());
        if (changes.observe(Logistic.clamp(logit) - step.offset(), labels, d)) {
            blend.inflateVariances(constants.of(Constant.BLEND_RESET));
        }
        if (blend.update(inputs, step, logit)) {
            double rate = constants.of(Constant.PRIOR_RATE);
            for (int c = 0; c < index.size(); c++) {
                fields[c].updatePrior(rate);
            }
        }
    }

    private void observeFields(Features x, LinearRow row, LearningStep step) {
        double gradient = SlotStep.filterStep(
                        step.labels(), step.offset() + offset.lag(), row.narrowMean, row.narrowSpread)
                .gradient();
        for (int i = 0; i < x.size(); i++) {
            FieldStatistics field = fields[row.coordinates[i]];
            if (Tags.form(x.tag(i)) == Tags.CATEGORY) {
                field.observeCategory(row.term(i).level, rates.levelFading());
                field.rarity.observe(row.sightings(i), usualCurvature(), rates);
                if (step.dither() % SHARES_EVERY == 0) {
                    observeShare(row, i, field.rarity);
                }
            } else {
                field.observeNumber(row.term(i).level);
            }
            field.observeSlope(gradient * row.priorSlope(i));
        }
    }

    private void observeShare(LinearRow row, int i, Rarity rarity) {
        double ofAnyCategory = blend.weights()[Inputs.start(row.coordinates[i]) + Inputs.PRESENCE]
                + rarity.imputed(rarity.trust(row.sightings(i), rates));
        rarity.observeShare(
                share(row, i) - row.values[i] * ofAnyCategory, row.slots.of(i).timesSeen());
    }

    /** Reads a row for {@link #learn}. {@code row} must have its coordinates, and its slots as they were last found. */
    void claim(Features x, LinearRow row) {
        features += x.size();
        if (++steps < RATES_EVERY || steps % RATES_EVERY == 0) {
            updateRates((double) features / (double) steps, offset.information());
        }
        row.clear();
        table.claimFound(x, row.slots);
        row.add(x, 0, x.size(), rates, fields, null, offset.odds(), null);
    }

    /** Has the features learn the row that was just claimed. */
    void learn(Features x, LinearRow row, LearningStep step) {
        var update = new SlotStep(row, x.size(), rates, step, step.offset() + offset.lag(), changes.era());
        update.apply(x, row);
        offset.add(step.labels());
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
        read(in, SlotReader.of(LinearRow.WORDS, Halves::areFinite));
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
