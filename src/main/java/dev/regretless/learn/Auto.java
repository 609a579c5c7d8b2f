package dev.regretless.learn;

import dev.regretless.feature.FeatureTable;
import dev.regretless.feature.Features;
import dev.regretless.feature.Magnitudes;
import dev.regretless.feature.Tags;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The learner that needs no tuning. Each feature's slot holds five cheap learners: gradient descent at a slow and a
 * fast rate, Bayesian filters with a narrow and a wide prior, and plain counts. The narrow prior is learned for each
 * field. A second-order learner, the {@link Blend}, finds out how far to trust each of them, and each field. When a
 * {@link ChangeDetector} says that the stream has changed, all of them grow less sure.
 *
 * <p>The overall log-odds is every part's offset. The logit is made of sums over the features, so an auction's shared
 * features are read once.
 */
final class Auto implements Learner {
    private static final double BASE_RATE_FADING = 1e-4;
    private static final double COUNT_LEVEL_FADING = 0.01;
    private static final double NUMBER_LEVEL_FADING = 1e-5;

    /** How much wider the narrow prior is for a number's magnitude. */
    private static final double MAGNITUDE_WIDENING = 1.8;

    /** The information, as Σp(1 − p), that must come between two eras. */
    private static final double SHORTEST_ERA = 100;

    /** The rates follow the stream after every example at first, and then only now and then. */
    private static final int RATES_EVERY = 64;

    private final boolean intercept;
    private final FeatureTable table;
    private final BaseRate baseRate = new BaseRate(BASE_RATE_FADING);
    private final AutoFields fields = new AutoFields();
    private final Blend blend = new Blend();
    private final ChangeDetector detector = new ChangeDetector();
    private final AutoRow learning = new AutoRow();
    private final Features seen = new Features();
    private volatile Coordinates coordinates = new Coordinates(AutoFields.MAX);
    private AutoRates rates = AutoRates.of(1, 1);
    private double[] inputs = new double[0];
    private double ratedFeatures = 1;
    private double ratedInformation = 1;
    private double lastOffset;
    /** ±1, turned over when the stream changes. A slot keeps the era that it was last seen in as a sign. */
    private double era = 1;

    private double sinceChange = SHORTEST_ERA;
    private long examples;
    private long features;

    Auto(boolean intercept, long memoryBytes) {
        this.intercept = intercept;
        this.table = new FeatureTable(AutoRow.WORDS, memoryBytes);
    }

    @Override
    public double logit(Features x) {
        return Logistic.clamp(look(x, new AutoRow(), null).score(blend.weights()) + offset(x));
    }

    @Override
    public ToDoubleFunction<Features> sharing(Features context) {
        AutoRow shared = look(context, new AutoRow(), null);
        var row = new AutoRow();
        double offset = offset(context);
        return own -> Logistic.clamp(look(own, row, shared).score(blend.weights()) + offset + own.offset());
    }

    @Override
    public double learn(Features x, boolean click, double weight) {
        AutoRow row = learning;
        table.claim(x, row.slots);
        row.begin(x.size(), null);
        Coordinates located = coordinates.locate(x, row.field);
        if (inputs.length != Blend.start(located.size())) {
            coordinates = located;
        }
        inputs = Vectors.zeros(inputs, Blend.start(located.size()));
        read(x, row, inputs);
        lastOffset = offset(x);
        double z = Logistic.clamp(row.score(blend.weights()) + lastOffset);
        double r = Logistic.residual(z, click);

        var lesson = new AutoLesson(row, rates, lastOffset, click, weight, r);
        for (int i = 0; i < x.size(); i++) {
            boolean counted = Tags.form(x.tag(i)) == Tags.CATEGORY;
            fields.observe(
                    row.field[i],
                    row.level[i],
                    counted ? COUNT_LEVEL_FADING : NUMBER_LEVEL_FADING,
                    lesson.priorSlope(i));
            double largest = row.slots.get(i, AutoRow.LARGEST);
            lesson.teach(i, largest * era < 0);
            row.slots.set(i, AutoRow.LARGEST, era * Math.max(Math.abs(largest), Math.abs(x.value(i))));
        }
        watchForChange(z - lastOffset, r, weight);
        inputs[Blend.SLOW] = row.slow;
        inputs[Blend.FAST] = row.fast;
        inputs[Blend.NARROW] = row.narrow();
        inputs[Blend.WIDE] = row.wide();
        if (blend.update(inputs, weight * r, weight * Logistic.curvature(r))) {
            fields.settle(located.size());
        }
        baseRate.add(click, weight);
        features += x.size();
        if (++examples < RATES_EVERY || examples % RATES_EVERY == 0) {
            rate((double) features / (double) examples, baseRate.information());
        }
        return z;
    }

    private void watchForChange(double score, double residual, double weight) {
        sinceChange += weight * Logistic.curvature(residual);
        if (detector.observe(score, residual, weight)) {
            blend.doubt();
            if (sinceChange >= SHORTEST_ERA) {
                era = -era;
                sinceChange = 0;
            }
        }
    }

    private void rate(double featuresPerRow, double information) {
        ratedFeatures = featuresPerRow;
        ratedInformation = information;
        rates = AutoRates.of(featuresPerRow, information);
    }

    private AutoRow look(Features x, AutoRow row, @Nullable AutoRow shared) {
        table.find(x, row.slots);
        row.begin(x.size(), shared);
        coordinates.locate(x, row.field);
        read(x, row, null);
        return row;
    }

    /** Adds each feature to the row's sums, and to the blend's inputs if those are wanted. */
    private void read(Features x, AutoRow row, double @Nullable [] into) {
        AutoRates now = rates;
        double[] w = blend.weights();
        double odds = intercept ? baseRate.odds() : 1;
        double prior = now.priorCount() * Math.max(1, odds);
        takeLogarithms(x, row, odds, prior);
        for (int i = 0; i < x.size(); i++) {
            int field = row.field[i];
            int form = Tags.form(x.tag(i));
            double value = x.value(i);
            if (value != 1 || form >= Tags.NUMERIC) {
                value = value == 0 ? 0 : value / Math.max(Math.abs(value), Math.abs(row.slots.get(i, AutoRow.LARGEST)));
            }
            double narrowPrior = now.narrowPrecision()
                    * fields.tightness(field)
                    * (form == Tags.MAGNITUDE ? 1 / MAGNITUDE_WIDENING : 1);
            double narrowVariance = 1 / (narrowPrior + row.slots.get(i, AutoRow.NARROW + 1));
            double wideVariance = 1 / (now.widePrecision() + row.slots.get(i, AutoRow.WIDE + 1));
            double wideShare = value * row.slots.get(i, AutoRow.WIDE) * wideVariance;
            row.slow += value * row.slots.get(i, AutoRow.SLOW_WEIGHT);
            row.fast += value * row.slots.get(i, AutoRow.FAST_WEIGHT);
            row.narrowMean += value * row.slots.get(i, AutoRow.NARROW) * narrowVariance;
            row.narrowSpread += value * value * narrowVariance;
            row.wideMean += wideShare;
            row.wideSpread += value * value * wideVariance;

            double level = row.level[i];
            double levelInput = now.levelScale()
                    * (form == Tags.CATEGORY
                            ? value * fields.centred(field, level)
                            : fields.standardised(field, level));
            // A measurement has no rate of its own. Its standardised value takes that place, with that wider prior.
            double logOdds = form >= Tags.NUMERIC ? levelInput : value * row.logOdds[i];
            int at = Blend.start(field);
            row.direct[i] = w[at + Blend.LOG_ODDS] * logOdds
                    + w[at + Blend.WIDE_SHARE] * wideShare
                    + w[at + Blend.LEVEL] * levelInput
                    + w[at + Blend.PRESENCE] * value;
            row.fieldTerms += row.direct[i];
            row.value[i] = value;
            row.narrowPrior[i] = narrowPrior;
            row.narrowVariance[i] = narrowVariance;
            row.wideVariance[i] = wideVariance;

            if (into != null) {
                into[at + Blend.LOG_ODDS] += logOdds;
                into[at + Blend.WIDE_SHARE] += wideShare;
                into[at + Blend.LEVEL] += levelInput;
                into[at + Blend.PRESENCE] += value;
            }
        }
    }

    /** Each feature's level and log-odds. In a short loop of their own, the logarithms of many features overlap. */
    private static void takeLogarithms(Features x, AutoRow row, double odds, double prior) {
        for (int i = 0; i < x.size(); i++) {
            double clicks = row.slots.get(i, AutoRow.CLICKS);
            double others = row.slots.get(i, AutoRow.OTHERS);
            int form = Tags.form(x.tag(i));
            row.level[i] = form == Tags.CATEGORY
                    ? clicks + others
                    : form == Tags.MAGNITUDE ? Magnitudes.value(x.key(i)) : x.value(i);
            row.logOdds[i] = (clicks + prior) / (others * odds + prior);
        }
        for (int i = 0; i < x.size(); i++) {
            row.level[i] = Math.copySign(Logarithm.of(1 + Math.abs(row.level[i])), row.level[i]);
            row.logOdds[i] = Logarithm.of(row.logOdds[i]);
        }
    }

    private double offset(Features x) {
        return x.offset() + (intercept ? baseRate.logOdds() : 0);
    }

    @Override
    public double[] explain(Features x) {
        AutoRow row = look(x, new AutoRow(), null);
        return IntStream.range(0, x.size())
                .mapToDouble(i -> row.share(i, blend.weights()))
                .toArray();
    }

    @Override
    public double noise(Features x, long seed) {
        AutoRow row = look(x, new AutoRow(), null);
        return IntStream.range(0, x.size())
                .mapToDouble(
                        i -> Math.sqrt(row.narrowVariance[i]) * row.value[i] * Bayes.standardNormal(seed, x.key(i)))
                .sum();
    }

    @Override
    public Features seen(Features x) {
        seen.set(x);
        seen.setOffset(lastOffset);
        return seen;
    }

    @Override
    public FeatureTable table() {
        return table;
    }

    @Override
    public void write(StateSink out) {
        out.putLong(examples);
        out.putLong(features);
        out.putDouble(ratedFeatures);
        out.putDouble(ratedInformation);
        out.putBoolean(era > 0);
        out.putDouble(sinceChange);
        detector.write(out);
        baseRate.write(out);
        coordinates.write(out);
        fields.write(out);
        blend.write(out);
        table.write(out);
    }

    @Override
    public void read(StateReader in) throws IOException {
        examples = in.getLong();
        features = in.getLong();
        rate(in.getDouble(), in.getDouble());
        era = in.getBoolean() ? 1 : -1;
        sinceChange = in.getDouble();
        detector.read(in);
        baseRate.read(in);
        coordinates = coordinates.read(in);
        fields.read(in);
        blend.read(in, coordinates.size());
        table.read(in);
    }
}
