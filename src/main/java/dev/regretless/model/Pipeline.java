package dev.regretless.model;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Features;
import dev.regretless.feature.FieldKind;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.RowVariants;
import dev.regretless.feature.Standardiser;
import dev.regretless.learn.Learner;
import dev.regretless.predict.Evidence;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.RowExpander;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.StateCopy;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A learner with all that is done to a logged row before it gets it: the choice of fields, standardising, crosses and
 * the intercept. It is the serving one, or a challenger's.
 */
public final class Pipeline {
    /** With scaled fields, their means and variances get one part in this many of the memory cap. */
    private static final int SCALER_SHARE = 16;

    private final Learner learner;
    private final Evidence evidence = new Evidence();
    private final Features selected = new Features();
    private final Features inPlace = new Features(0);
    private final Expiry expiry = new Expiry();
    private Features input = selected;
    private long clickWindow;
    private long logTime = Example.NO_TIME;
    private FeatureSettings features;
    private RowVariants variants;
    private RowExpander expander;
    private long refusedRows;
    private @Nullable Standardiser standardiser;

    Pipeline(ModelSettings settings) {
        features = settings.features();
        learner = settings.learner().create(features.intercept(), settings.memoryBytes() - scalerBytes(settings));
        variants = new RowVariants(features);
        expander = new RowExpander(features);
        standardiser = scalerBytes(settings) == 0 ? null : new Standardiser(scalerBytes(settings));
        configureTime(settings);
    }

    /** Takes other features or another memory cap, and keeps what it has learned. */
    void configure(ModelSettings settings) {
        features = settings.features();
        variants = new RowVariants(features);
        expander = new RowExpander(features);
        configureTime(settings);
        long scalerBytes = scalerBytes(settings);
        learner.table().limit(settings.memoryBytes() - scalerBytes);
        if (scalerBytes == 0) {
            standardiser = null;
        } else if (standardiser == null) {
            standardiser = new Standardiser(scalerBytes);
        } else {
            standardiser.table().limit(scalerBytes);
        }
    }

    private void configureTime(ModelSettings settings) {
        clickWindow = settings.clickWindowMillis();
        expiry.configure(settings.maxAgeMillis());
        learner.setClock(latestCredibleTime(), clickWindow);
    }

    private long latestCredibleTime() {
        return logTime == Example.NO_TIME ? Long.MAX_VALUE : logTime;
    }

    /** Takes the time of an event, before any of its rows. Outside a log, only rows tell the time. */
    void passTime(long time, boolean frozen) {
        logTime = time;
        learner.setClock(time, clickWindow);
        expiry.pass(time, Example.NO_TIME, frozen, this);
    }

    Expiry expiry() {
        return expiry;
    }

    /** The learner's tables, and then that of the scaled fields if there are any. */
    List<FeatureTable> tables() {
        return Stream.concat(
                        learner.tables().stream(),
                        Stream.ofNullable(standardiser).map(Standardiser::table))
                .toList();
    }

    /** Returns a pipeline with the same state. {@code settings} must be the ones that this has. */
    Pipeline copy(ModelSettings settings) {
        var copy = new Pipeline(settings);
        StateCopy.copy(this::write, copy::read);
        StateCopy.copy(evidence::write, copy.evidence::read);
        StateCopy.copy(expiry::write, copy::readExpiry);
        return copy;
    }

    /** Takes the other's means and variances, if both have scaled fields. */
    public void standardiseLike(Pipeline other) {
        if (standardiser != null && other.standardiser != null) {
            StateCopy.copy(other.standardiser.table()::write, standardiser.table()::read);
        }
    }

    public Learner learner() {
        return learner;
    }

    public Evidence evidence() {
        return evidence;
    }

    public FeatureSettings features() {
        return features;
    }

    Predictor predictor(ModelSettings settings, UndefinedLogits undefined) {
        return new Predictor(settings, learner, evidence, standardiser, undefined);
    }

    /**
     * Scores a row, learns it unless frozen, and returns the logit. For the writer alone.
     *
     * @param otherWeight the weight of one non-click
     * @param served the probability that this pipeline gave the row when it was shown, or NaN
     */
    double take(Example row, double otherWeight, double served, boolean frozen) {
        input = select(row.features());
        if (standardiser != null && frozen) {
            standardiser.apply(input);
        } else if (standardiser != null) {
            standardiser.learn(input);
        }
        if (variants.isTooLarge(row.features())) {
            expander.addIntercept(input);
        } else {
            expander.expand(input);
        }
        if (frozen) {
            return learner.score(input);
        }
        expiry.addRow();
        double others = row.others() * otherWeight;
        evidence.add(row.clicks(), others);
        return row.hasCounts()
                ? learner.learnCounts(input, row.clicks() * row.weight(), others)
                : learner.learn(input, row.click(), row.click() ? row.weight() : otherWeight, served);
    }

    /** A row that gains only the intercept is read where it lies. Any other is copied. */
    private Features select(Features logged) {
        return features.crosses().isEmpty() && variants.takesAsLogged(logged)
                ? inPlace.continuing(logged)
                : variants.select(logged, selected);
    }

    /** Tells the learner of a row that has been shown, and whose label comes later. */
    void show(Example row) {
        learner.show(select(row.features()));
        expiry.addRow();
    }

    /** Moves the rows' clock on to a row's time. It comes before the row is scored. */
    void reach(Example row, boolean frozen) {
        long time = row.time() == Example.NO_TIME ? logTime : Math.min(row.time(), latestCredibleTime());
        expiry.pass(logTime, time, frozen, this);
    }

    /** Returns null if the learner does not look for interactions. */
    @Nullable
    NamedInteractions interactions(FieldNames names) {
        return learner.interactions()
                .map(found -> new NamedInteractions(found, names, features.crosses()))
                .orElse(null);
    }

    /** Counts a row if the kinds or crosses of a challenger would have refused it. */
    void countRefusal(Example row) {
        refusedRows += variants.isRefused(row.features()) ? 1 : 0;
    }

    long refusedRows() {
        return refusedRows;
    }

    public void setRefusedRows(long count) {
        refusedRows = count;
    }

    /** What the learner was given by the last {@link #take}. */
    Features input() {
        return input;
    }

    /** The bytes that the memory cap bounds. */
    long tableBytes() {
        return learner.table().bytes()
                + (standardiser == null ? 0 : standardiser.table().bytes());
    }

    /** Writes all that its logits depend on. */
    void write(StateSink out) {
        if (standardiser != null) {
            standardiser.table().write(out);
        }
        learner.write(out);
    }

    void read(StateReader in) throws IOException {
        readScales(in);
        learner.read(in);
    }

    void readExpiry(StateReader in) throws IOException {
        expiry.read(in, learner.tables().size() + 1);
    }

    /** Loads the means and variances of its scaled fields, which are stored before the learner if it has any. */
    public void readScales(StateReader in) throws IOException {
        if (standardiser != null) {
            standardiser.table().read(in);
        }
    }

    private static long scalerBytes(ModelSettings settings) {
        return settings.features().fields().containsValue(FieldKind.SCALED) ? settings.memoryBytes() / SCALER_SHARE : 0;
    }
}
