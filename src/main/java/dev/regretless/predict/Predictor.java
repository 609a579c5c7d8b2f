package dev.regretless.predict;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureName;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Features;
import dev.regretless.feature.FieldKind;
import dev.regretless.feature.RowVariants;
import dev.regretless.feature.Standardiser;
import dev.regretless.input.InvalidInputException;
import dev.regretless.learn.Learner;
import dev.regretless.learn.MeanValue;
import dev.regretless.learn.Scorer;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows into probabilities, with the settings and the learner that were serving when it was made. It takes no lock
 * and changes nothing in the model, so any thread may use it.
 *
 * <p>To score a row, borrow a hasher from {@link #hashers}, add the row's values with it, and call {@link #predict}.
 * Every method that takes a row overwrites it. A <em>finished</em> row is one that has been sorted and checked, by
 * {@link #finish} or by a validating reader.
 */
public final class Predictor {
    private static final FeatureName FACTORS = new FeatureName("(factors)", "");
    private static final FeatureName RECENCY = new FeatureName("(recency)", "");
    private static final FeatureName CALIBRATION = new FeatureName("(calibration)", "");
    private static final FeatureName ROW_COUNTS = new FeatureName("(counts of this row)", "");

    private final ModelSettings settings;
    private final Scorer scorer;
    private final Evidence evidence;
    private final double priorRate;
    private final double priorLogit;
    private final HasherPool hashers;
    private final RowExpander expander;
    private final RowVariants variants;
    private final UndefinedLogits undefined;
    private final @Nullable Standardiser standardiser;
    private final @Nullable MeanValue values;

    /** What a feature adds to the logit. */
    public record Contribution(String field, String value, double share) {}

    /** The contributions, largest first, and the {@code bias} add up to the logit. */
    public record Explanation(double probability, double logit, double bias, List<Contribution> contributions) {}

    public Predictor(
            ModelSettings settings,
            Scorer scorer,
            Evidence evidence,
            @Nullable Standardiser standardiser,
            UndefinedLogits undefined) {
        this(
                settings,
                scorer,
                evidence,
                standardiser,
                undefined,
                new HasherPool(settings.features()),
                settings.priorRate(),
                null);
    }

    private Predictor(
            ModelSettings settings,
            Scorer scorer,
            Evidence evidence,
            @Nullable Standardiser standardiser,
            UndefinedLogits undefined,
            HasherPool hashers,
            double priorRate,
            @Nullable MeanValue values) {
        this.values = values;
        this.settings = settings;
        this.scorer = scorer;
        this.evidence = evidence;
        this.priorRate = priorRate;
        this.priorLogit = StrictMath.log(priorRate / (1 - priorRate));
        this.hashers = hashers;
        this.expander = new RowExpander(settings.features());
        this.variants = new RowVariants(settings.features());
        this.standardiser = standardiser;
        this.undefined = undefined;
    }

    public ModelSettings settings() {
        return settings;
    }

    /** Returns the same predictor, with the prior rate of its settings moved by these clicks. */
    public Predictor knowing(JoinedClicks joined) {
        return new Predictor(
                settings,
                scorer,
                evidence,
                standardiser,
                undefined,
                hashers,
                joined.move(settings.priorRate()),
                values);
    }

    /** Returns the same predictor, with the mean value of its conversions. */
    public Predictor valuing(@Nullable MeanValue mean) {
        return new Predictor(settings, scorer, evidence, standardiser, undefined, hashers, priorRate, mean);
    }

    /** Returns this predictor as a challenger of another, with its prior, its values and, if they fit, its hashers. */
    public Predictor beside(Predictor serving) {
        HasherPool pool = settings.features().equals(serving.settings.features()) ? serving.hashers : hashers;
        return new Predictor(
                settings, scorer, evidence, standardiser, undefined, pool, serving.priorRate, serving.values);
    }

    /** Null until the model has learned a value. */
    public @Nullable MeanValue values() {
        return values;
    }

    /** Returns the mean value of a row's conversions, or NaN if the model has learned none. */
    public double meanValue(Features row) {
        return values == null ? Double.NaN : values.of(selected(row));
    }

    /** The settings with which a follower scores as this does. */
    public Map<String, Object> scoringDocument() {
        Map<String, Object> document = settings.scoringDocument();
        document.replace("priorRate", priorRate);
        return document;
    }

    /** The hashers that match this predictor's settings. */
    public HasherPool hashers() {
        return hashers;
    }

    /**
     * Returns the click probability of a row whose values were added with {@code hasher}, in any order.
     *
     * @throws InvalidInputException if the row is too large, or the learner cannot take it
     */
    public double predict(Features row, FeatureHasher hasher) {
        finish(row, hasher);
        return probability(row);
    }

    /**
     * Sorts and checks a row, and returns how many features it has after crosses.
     *
     * @throws InvalidInputException if the row is too large, or the learner cannot take it
     */
    public int finish(Features row, FeatureHasher hasher) {
        int features = hasher.finish(row, false);
        settings.check(row);
        return features;
    }

    /** Returns the click probability of a finished row. */
    public double probability(Features row) {
        return Logistic.sigmoid(logit(row));
    }

    /** Returns the log-odds of a click for a finished row. */
    public double logit(Features row) {
        return served(learnerLogit(row));
    }

    double learnerLogit(Features row) {
        return scorer.logit(expander.expand(standardise(row)));
    }

    /** Returns the log-odds for a row as the log holds it, and overwrites {@code scratch} in its place. */
    public double loggedLogit(Features logged, Features scratch) {
        return logit(variants.select(logged, scratch));
    }

    /** Returns a copy of a row that another model may have hashed, without the fields that this one ignores. */
    public Features selected(Features row) {
        return variants.select(row, new Features(row.size()));
    }

    /** Returns which of a row's categories the learner has learned anything about. */
    public boolean[] knows(Features row) {
        return scorer.knows(row);
    }

    /** Whether the model has learned enough for its probabilities to be bid on. */
    public boolean isWarm() {
        return evidence.isWarm();
    }

    /** Whether {@code priorRate} still has a part in what is served. */
    public boolean usesPrior() {
        return trust() < 1;
    }

    /** The logit that is served for one of the learner's. It moves from the prior rate's to that as evidence comes. */
    public double served(double learnerLogit) {
        return served(learnerLogit, trust());
    }

    /** The same for each of several, in place. */
    void serve(double[] logits) {
        double trust = trust();
        for (int i = 0; i < logits.length; i++) {
            logits[i] = served(logits[i], trust);
        }
    }

    private double served(double learnerLogit, double trust) {
        double logit = undefined.replace(learnerLogit);
        return trust < 1 ? trust * logit + (1 - trust) * priorLogit : logit;
    }

    private double trust() {
        return Double.isNaN(priorLogit) ? 1 : evidence.trust(priorRate);
    }

    Scorer scorer() {
        return scorer;
    }

    RowExpander expander() {
        return expander;
    }

    boolean standardises() {
        return standardiser != null;
    }

    Features standardise(Features row) {
        if (standardiser != null) {
            standardiser.apply(row);
        }
        return row;
    }

    /** Explains a finished row that was read with {@link Features#keepNames}. */
    public Explanation explain(Features row) {
        double logit = logit(row);
        double[] shares = scorer.explain(row);
        double trust = trust();
        Arrays.setAll(shares, i -> trust * shares[i]);
        var byName = new LinkedHashMap<FeatureName, Double>();
        for (int i = 0; i < row.size(); i++) {
            FeatureName name = requireNonNull(row.names()).get(row.key(i));
            if (name != null) {
                byName.merge(name, shares[i], Double::sum);
            }
        }
        Scorer.InteractionShares found = scorer.explainInteractions(row);
        for (Scorer.CrossShare cross : found.crosses()) {
            Map<Long, FeatureName> names = requireNonNull(row.names());
            FeatureName first = requireNonNull(names.get(row.key(cross.first())));
            byName.merge(
                    first.crossedWith(requireNonNull(names.get(row.key(cross.second())))),
                    trust * cross.share(),
                    Double::sum);
        }
        BiConsumer<FeatureName, Double> part = (name, share) -> {
            if (share != 0) {
                byName.merge(name, trust * share, Double::sum);
            }
        };
        part.accept(FACTORS, found.factors());
        part.accept(RECENCY, found.recency());
        part.accept(CALIBRATION, found.calibration());
        part.accept(ROW_COUNTS, found.rowCounts());
        double bias = logit
                - byName.values().stream().mapToDouble(Double::doubleValue).sum();
        List<Contribution> contributions = byName.entrySet().stream()
                .map(it -> new Contribution(it.getKey().field(), it.getKey().value(), it.getValue() + 0.0))
                .sorted(Comparator.comparingDouble(contribution -> -Math.abs(contribution.share)))
                .toList();
        return new Explanation(Logistic.sigmoid(logit), logit, bias, contributions);
    }

    /**
     * Followers get the {@link #values} only of a child, so that clients of the release before can follow any other.
     */
    public @Nullable MeanValue followedValues() {
        return settings.parent() == null ? null : values;
    }

    /** The tables that it reads but for its {@link #values}, always in the same order. */
    public List<FeatureTable> tables() {
        var tables = new ArrayList<>(scorer.tables());
        Stream.ofNullable(standardiser).map(Standardiser::table).forEach(tables::add);
        return tables;
    }

    /**
     * Writes all that it reads but its settings, its {@link #values} and its {@link #tables}. It must not be called
     * during learning.
     */
    public void writeWeights(StateSink out) {
        evidence.write(out);
        scorer.writeWeights(out);
    }

    /** Makes a predictor with empty tables. It takes over the hashers of {@code earlier}, if those fit the settings. */
    public static Predictor readWeights(
            StateReader in, ModelSettings settings, @Nullable Predictor earlier, UndefinedLogits undefined)
            throws IOException {
        var evidence = new Evidence();
        evidence.read(in);
        FeatureSettings features = settings.features();
        Learner learner = settings.learner().create(features.intercept(), settings.memoryBytes());
        learner.readWeights(in);
        return new Predictor(
                settings,
                learner,
                evidence,
                features.fields().containsValue(FieldKind.SCALED) ? new Standardiser(0) : null,
                undefined,
                earlier != null && earlier.settings.features().equals(features)
                        ? earlier.hashers
                        : new HasherPool(features),
                settings.priorRate(),
                null);
    }
}
