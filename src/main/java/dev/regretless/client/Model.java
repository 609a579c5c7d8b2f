package dev.regretless.client;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Example;
import dev.regretless.feature.InputLimits;
import dev.regretless.follow.ModelCopy;
import dev.regretless.follow.WeightsPoller;
import dev.regretless.predict.ArmChoice;
import dev.regretless.predict.BidTerms;
import dev.regretless.predict.Exploration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * One model of the service.
 *
 * <h2>Features</h2>
 *
 * Features are a map from the names of fields to values, as in the service's JSON. A value is a {@code CharSequence}, a
 * {@code Boolean}, a boxed or big number, a {@code Map} of names to numbers, or a {@code Collection} of these. Null is
 * absent. Any other type gives an {@link IllegalArgumentException}, and so does scoring a value that the model refuses.
 *
 * <h2>Scoring</h2>
 *
 * In this process, scoring takes no lock and makes no call, and each answer equals the service's at the version that it
 * names, bit for bit. Over HTTP, a failure or a time-out gives a {@link RegretlessException}.
 *
 * <h2>Reports</h2>
 *
 * A report never waits for the network. It is stamped with the time, put in a bounded buffer, and sent in a batch that
 * is retried until the service has it. Each is learned once, or else counted in {@link Status#lostReports}. A full
 * buffer loses impressions and examples whatever their labels are, and keeps clicks, so the loss does not bias the
 * click rate. For that reason, do not repeat a report that was not accepted.
 */
public final class Model {
    private final String name;
    private final Reporter reporter;
    private final RemoteScoring remote;
    private final @Nullable WeightsPoller poller;

    /** The models of outcomes that it scores with, by name. */
    private final Map<String, Model> children;

    Model(
            String name,
            Reporter reporter,
            RemoteScoring remote,
            @Nullable WeightsPoller poller,
            Map<String, Model> children) {
        this.children = children;
        this.name = name;
        this.reporter = reporter;
        this.remote = remote;
        this.poller = poller;
    }

    /** {@return the model's name} */
    public String name() {
        return name;
    }

    /**
     * Returns this model, such that its predictions also have the {@linkplain Prediction#outcomes outcome} of a child.
     * It scores in this process only while both have a copy.
     *
     * @param child a model whose {@code parent} is this one
     * @return the model, to be kept
     */
    public Model with(Model child) {
        return with(child, remote.terms().per(), remote.terms().perValue());
    }

    /**
     * Returns this model {@linkplain #with with} a child, such that a bid is for that child's conversion.
     *
     * @param child a model whose {@code parent} is this one
     * @return the model, to be kept
     */
    public Model per(Model child) {
        return with(child, child.name, false);
    }

    /**
     * Returns this model {@linkplain #with with} a child, such that a bid is for each unit of a conversion's value.
     * Until the child has learned a value, predictions are not warm, and their value is 0.
     *
     * @param child a model whose {@code parent} is this one
     * @return the model, to be kept
     */
    public Model perValue(Model child) {
        return with(child, child.name, true);
    }

    private Model with(Model child, @Nullable String per, boolean perValue) {
        var more = new LinkedHashMap<>(children);
        more.put(child.name, child);
        if (more.size() > BidTerms.MAX_MODELS) {
            throw new IllegalArgumentException("a model scores with at most " + BidTerms.MAX_MODELS + " children");
        }
        var terms = new BidTerms(List.copyOf(more.keySet()), per, perValue);
        return asking(new Asking(terms, remote.asking().arm(), remote.asking().width()), more);
    }

    /**
     * Returns this model as one unit of a live test has it: scored by the challenger whose share has the unit, or else
     * by the serving learner. {@link #impression(String, Map, Prediction)} then reports the arm, the unit and the bid.
     * It is cheap, so it may be done for each auction.
     *
     * @param unit a user or a request
     * @return the model for that unit
     */
    public Model forUnit(String unit) {
        if (unit.isEmpty() || unit.length() > InputLimits.DEFAULT.textBytes()) {
            throw new IllegalArgumentException("the unit is empty, or longer than the limit for text");
        }
        return asking(new ArmChoice(remote.asking().arm().challenger(), unit));
    }

    /**
     * Returns this model, such that one of its challengers scores. A copy in this process has only those with a share.
     *
     * @param challenger its name, or {@code serving}
     * @return the model, to be kept
     */
    public Model challenger(String challenger) {
        return asking(
                new ArmChoice(requireNonNull(challenger), remote.asking().arm().unit()));
    }

    /**
     * Returns this model, such that {@link #explore} tries uncertain candidates more or less readily.
     *
     * @param width above 0 and up to 100, where 1 is the default
     * @return the model, to be kept
     */
    public Model exploringBy(double width) {
        if (!(width > 0 && width <= Exploration.MAX_WIDTH)) {
            throw new IllegalArgumentException("the width must be above 0 and up to 100, and is " + width);
        }
        return asking(new Asking(remote.terms(), remote.asking().arm(), width), children);
    }

    private Model asking(ArmChoice arm) {
        return asking(new Asking(remote.terms(), arm, remote.asking().width()), children);
    }

    private Model asking(Asking asking, Map<String, Model> scoredWith) {
        return new Model(name, reporter, remote.on(asking), poller, scoredWith);
    }

    /**
     * Scores one row.
     *
     * @param features the row
     * @return its probability, with an empty id
     */
    public Prediction predict(Map<String, ?> features) {
        return scoring().predict(Fields.of(features));
    }

    /**
     * Scores an auction.
     *
     * @param context the features that all candidates share
     * @param candidates all with a bid, or all without
     * @return all the candidates, best first by bid times probability. Those that tie keep their order.
     */
    public List<Prediction> rank(Map<String, ?> context, List<Candidate> candidates) {
        return rank(context, candidates, Integer.MAX_VALUE);
    }

    /**
     * Scores an auction, and returns its best few.
     *
     * @param context the features that all candidates share
     * @param candidates all with a bid, or all without
     * @param top the most to return, at least 1
     * @return the best first, by bid times probability
     */
    public List<Prediction> rank(Map<String, ?> context, List<Candidate> candidates, int top) {
        return scoring().rank(Scoring.Auction.of(context, candidates, null, top, false));
    }

    /**
     * Scores an auction of a catalog's candidates, and returns its best few.
     *
     * @param context the features that all candidates share
     * @param catalog a whole one, or {@linkplain Catalog#only a part}
     * @param top the most to return, at least 1
     * @return the best first, by bid times probability
     */
    public List<Prediction> rank(Map<String, ?> context, Catalog catalog, int top) {
        return scoring().rank(Scoring.Auction.of(context, catalog.candidates(), catalog, top, false));
    }

    /**
     * Orders an auction by Thompson sampling, so that new candidates get their chance. The
     * probabilities are still the calibrated ones. It needs the learner {@code auto} or {@code bayes}.
     *
     * @param context the features that all candidates share
     * @param candidates all with a bid, or all without
     * @param top the most to return, at least 1
     * @return the candidates to show, the first choice first
     */
    public List<Prediction> explore(Map<String, ?> context, List<Candidate> candidates, int top) {
        return scoring().rank(Scoring.Auction.of(context, candidates, null, top, true));
    }

    /**
     * Orders an auction of a catalog's candidates by Thompson sampling.
     *
     * @param context the features that all candidates share
     * @param catalog a whole one, or {@linkplain Catalog#only a part}
     * @param top the most to return, at least 1
     * @return the candidates to show, the first choice first
     */
    public List<Prediction> explore(Map<String, ?> context, Catalog catalog, int top) {
        return scoring().rank(Scoring.Auction.of(context, catalog.candidates(), catalog, top, true));
    }

    /**
     * Reports that the winner of an auction was shown, with the very features and the probability that it was scored
     * with, and with its arm and its propensity if it has them.
     *
     * @param id what its click will name; no other impression of the model may have it
     * @param context the features that were given to {@link #rank}, {@link #explore} or {@link #predict}
     * @param shown the prediction that this returned
     * @return false if the report is lost because the buffer is full or the client is closed
     */
    public boolean impression(String id, Map<String, ?> context, Prediction shown) {
        Candidate candidate = shown.candidate();
        return impression(
                id,
                candidate == null ? Fields.of(context) : Fields.of(context).and(candidate.features()),
                shown.probability(),
                shown::writeChoice);
    }

    /**
     * Reports that an ad was shown, where its {@link Prediction} is no longer at hand.
     *
     * @param id what its click will name; no other impression of the model may have it
     * @param features those of the context and of the candidate together
     * @param probability the one that was served, from 0 to 1, which the service's meters then judge
     * @return false if the report is lost because the buffer is full or the client is closed
     */
    public boolean impression(String id, Map<String, ?> features, double probability) {
        return impression(id, Fields.of(features), probability, json -> {});
    }

    private boolean impression(String id, Fields features, double probability, Consumer<JsonGenerator> more) {
        checkServed(probability);
        return report(Feed.IMPRESSIONS, json -> {
            more.accept(writeId(json, id).writeNumberProperty("probability", probability));
            features.write(json);
        });
    }

    /**
     * Reports that an ad was shown without a probability from this model.
     *
     * @param id what its click will name; no other impression of the model may have it
     * @param features those of the context and of the candidate together
     * @return false if the report is lost because the buffer is full or the client is closed
     */
    public boolean impression(String id, Map<String, ?> features) {
        return report(Feed.IMPRESSIONS, json -> Fields.of(features).write(writeId(json, id)));
    }

    /**
     * Reports a click that has just happened. Any process may report it, before or after its impression.
     *
     * @param id that of the impression
     * @return false if the report is lost because the buffer is full of clicks or the client is closed
     */
    public boolean click(String id) {
        return click(id, Instant.now());
    }

    /**
     * Reports a click that happened earlier, as when it comes from a queue.
     *
     * @param id that of the impression
     * @param time when it happened, which decides whether it was within the model's click window
     * @return false if the report is lost because the buffer is full of clicks or the client is closed
     */
    public boolean click(String id, Instant time) {
        return report(Feed.CLICKS, time, json -> writeId(json, id));
    }

    /**
     * Reports a conversion to a model that has a parent. For one with no value, {@link #click} does the same.
     *
     * @param id that of the impression
     * @param time when it happened
     * @param value what it was worth, from 0 to 1e15
     * @return false if the report is lost because the buffer is full of clicks or the client is closed
     */
    public boolean conversion(String id, Instant time, double value) {
        if (!(value >= 0 && value <= Example.MAX_VALUE)) {
            throw new IllegalArgumentException("the value must be from 0 to 1e15, and is " + value);
        }
        return report(Feed.CLICKS, time, json -> writeId(json, id).writeNumberProperty("value", value));
    }

    /**
     * Reports a labelled example, for callers that join clicks to impressions themselves.
     *
     * @param features the row
     * @param clicked its label
     * @return false if the report is lost because the buffer is full or the client is closed
     */
    public boolean example(Map<String, ?> features, boolean clicked) {
        return report(
                Feed.EXAMPLES, json -> Fields.of(features).write(json.writeNumberProperty("label", clicked ? 1 : 0)));
    }

    /**
     * Reports a labelled example with the probability that it was served with. The service's meters judge that, and
     * {@code auto} corrects its highest scores by it.
     *
     * @param features the row
     * @param clicked its label
     * @param probability the one that this model gave it, from 0 to 1
     * @return false if the report is lost because the buffer is full or the client is closed
     */
    public boolean example(Map<String, ?> features, boolean clicked, double probability) {
        checkServed(probability);
        return report(
                Feed.EXAMPLES,
                json -> Fields.of(features)
                        .write(json.writeNumberProperty("label", clicked ? 1 : 0)
                                .writeNumberProperty("probability", probability)));
    }

    private static void checkServed(double probability) {
        if (!(probability >= 0 && probability <= 1)) {
            throw new IllegalArgumentException("the probability must be from 0 to 1, and is " + probability);
        }
    }

    /** {@return how its copy and its reports stand now} This makes no call. */
    public Status status() {
        return new Status(
                scoring() instanceof LocalScoring,
                poller == null ? null : poller.copy().status(),
                reporter.buffer().counts(),
                reporter.problem());
    }

    private boolean report(Feed feed, Consumer<JsonGenerator> members) {
        return report(feed, Instant.now(), members);
    }

    private boolean report(Feed feed, Instant time, Consumer<JsonGenerator> members) {
        return reporter.buffer()
                .offer(
                        feed,
                        Calls.object(json -> members.accept(json.writeNumberProperty("time", time.toEpochMilli()))));
    }

    private static JsonGenerator writeId(JsonGenerator json, String id) {
        if (id.isEmpty()) {
            throw new IllegalArgumentException("the id is empty");
        }
        return json.writeStringProperty("id", id);
    }

    private Scoring scoring() {
        boolean local = hasCopy();
        for (Model child : children.values()) {
            local &= child.hasCopy();
        }
        return local
                ? new LocalScoring(
                        copy(),
                        remote.asking(),
                        child -> requireNonNull(children.get(child)).copy().acquire())
                : remote;
    }

    private boolean hasCopy() {
        return poller != null && poller.copy().isLoaded() && !poller.hasUnusableWeights();
    }

    private ModelCopy copy() {
        return requireNonNull(poller).copy();
    }
}
