package dev.regretless.service;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.follow.ServedModel;
import dev.regretless.format.request.Auction;
import dev.regretless.format.request.Candidates;
import dev.regretless.format.request.Tensors;
import dev.regretless.format.row.RowKind;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import dev.regretless.measure.field.AskedFields;
import dev.regretless.predict.ArmChoice;
import dev.regretless.predict.AuctionPricer;
import dev.regretless.predict.HasherPool;
import dev.regretless.predict.Outcomes;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.ServingState;
import dev.regretless.threads.CooperativeYield;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Scores and explains rows. It takes no lock and changes no model. */
public final class PredictionService {
    private final ServiceLimits limits;
    private final ServiceMeters meters;
    private final Catalogs catalogs;
    private final Function<String, ServedModel> models;
    private final AuditAllowance audits = new AuditAllowance();

    /**
     * The result of a request in the Open Inference Protocol.
     *
     * @param id the request's id, if it had one
     * @param binary whether the probabilities are wanted as binary data
     */
    public record Inference(@Nullable String id, Prediction.Batch batch, boolean binary) {}

    /** {@code models} finds those that a request names in {@code with}. */
    public PredictionService(
            ServiceLimits limits, ServiceMeters meters, Catalogs catalogs, Function<String, ServedModel> models) {
        this.models = models;
        this.catalogs = catalogs;
        this.limits = limits;
        this.meters = meters;
    }

    /** Scores one row or an auction in a JSON document, or each row of a file. */
    public Prediction predict(ServedModel model, byte[] body, RowOptions options) throws IOException {
        CooperativeYield.expectPredictions();
        try (ServingState state = model.acquire();
                HasherPool.Loan loan = borrow(state, options)) {
            return options.isJson()
                    ? scoreJson(body, options, model, state, loan)
                    : scoreFile(new RequestRows.Body(body, options, RowKind.QUERY), model, state, loan.hasher());
        }
    }

    /** Scores a request in the Open Inference Protocol, which has one tensor for each field. */
    public Inference infer(ServedModel model, byte[] body, int jsonBytes) {
        CooperativeYield.expectPredictions();
        try (ServingState state = model.acquire();
                HasherPool.Loan loan = state.predictor().hashers().borrow(limits.input())) {
            boolean warm = state.predictor().isWarm();
            Tensors tensors = Tensors.read(body, jsonBytes, loan.hasher(), limits.request());
            double[] probabilities = scoreRows(tensors.rows(), state, loan.hasher(), model.askedFields());
            meters.predicted(model.name(), probabilities.length);
            return new Inference(
                    tensors.id(),
                    new Prediction.Batch(probabilities, state.version(), warm, List.of()),
                    tensors.binaryAnswer());
        }
    }

    /** Returns what each feature of one JSON row adds to its logit. */
    public Predictor.Explanation explain(ServedModel model, byte[] body) {
        var row = new Features();
        row.keepNames();
        try (ServingState state = model.acquire();
                HasherPool.Loan loan = state.predictor().hashers().borrow(limits.input())) {
            Auction asked = Auction.read(body, loan.hasher(), row, limits.request());
            if (!asked.isSingle()) {
                throw new InvalidInputException("candidates", "cannot be explained together; send one row's features");
            } else if (!asked.arm().equals(ArmChoice.NONE)) {
                throw new InvalidInputException(
                        "only the serving learner explains, so leave out 'challenger' and 'unit'");
            }
            state.predictor().finish(row, loan.hasher());
            return state.predictor().explain(row);
        }
    }

    /** Keeps the candidates in a body for later auctions, and returns the name by which those can ask for them. */
    public String addCatalog(ServedModel model, byte[] body, Catalogs.Caller caller) {
        try (ServingState state = model.acquire();
                HasherPool.Loan loan = state.predictor().hashers().borrow(limits.input())) {
            var catalog = new Catalog(body, loan.hasher(), limits.request());
            catalogs.add(model, catalog, caller);
            return catalog.name();
        }
    }

    private HasherPool.Loan borrow(ServingState state, RowOptions options) {
        Predictor predictor = state.predictor();
        return predictor
                .hashers()
                .borrow(limits.input(), options.droppedFrom(predictor.settings().features()));
    }

    private Prediction scoreJson(
            byte[] body, RowOptions options, ServedModel model, ServingState state, HasherPool.Loan loan) {
        Auction auction = read(body, loan);
        String arm = state.arms().nameOf(auction.arm());
        ServingState chosen = state.ofArm(arm);
        if (chosen.predictor().hashers().equals(state.predictor().hashers())) {
            return score(auction, model, chosen, arm, loan);
        }
        // The arm is known only once the body has been read, and this one has other kinds or crosses.
        try (HasherPool.Loan own = borrow(chosen, options)) {
            return score(read(body, own), model, chosen, arm, own);
        }
    }

    private Auction read(byte[] body, HasherPool.Loan loan) {
        return Auction.read(body, loan.hasher(), new Features(), limits.request());
    }

    private Prediction score(
            Auction auction, ServedModel model, ServingState state, @Nullable String arm, HasherPool.Loan loan) {
        try (var outcomes = Outcomes.of(model.name(), auction.terms(), this::acquireChild)) {
            return score(auction, model, state, arm, outcomes, loan);
        }
    }

    /** A 404 would say that the model in the path is gone. */
    private ServingState acquireChild(String name) {
        try {
            return models.apply(name).acquire();
        } catch (Refusal refusal) {
            throw refusal.reason() == Reason.NOT_FOUND
                    ? new InvalidInputException("with", "there is no model " + UserText.quote(name))
                    : refusal;
        }
    }

    private Prediction score(
            Auction auction,
            ServedModel model,
            ServingState state,
            @Nullable String arm,
            Outcomes outcomes,
            HasherPool.Loan loan) {
        FeatureHasher hasher = loan.hasher();
        boolean warm = state.predictor().isWarm();
        Candidates listed = auction.candidates();
        Catalog.Chosen kept = auction.catalog() == null
                ? null
                : catalogs.find(model, auction.catalog().name()).choose(auction.catalog());
        List<Object> ids = listed != null ? listed.ids() : kept != null ? kept.ids() : List.of();
        if (state.place() == 0 && model.askedFields().wants(0)) {
            model.askedFields().add(anyRowOf(auction, kept, ids.size(), hasher), state, hasher);
        }
        if (auction.isSingle()) {
            List<Outcomes.Forecast> forecasts = outcomes.of(auction.context(), hasher);
            var single = new Prediction.Single(
                    state.predictor().predict(auction.context(), hasher), forecasts, arm, state.version(), warm);
            meters.predicted(model.name(), 1);
            return single;
        } else if (kept != null && !loan.isPooled()) {
            throw new InvalidInputException("ignore", "does not go with a catalog, whose candidates are hashed once");
        }
        var scorer = new AuctionPricer(state, outcomes, auction.context(), hasher, ids.size(), auction.width());
        for (int i = 0; i < ids.size(); i++) {
            if (kept != null) {
                scorer.add(kept.candidates()[i]);
            } else if (listed != null) {
                scorer.add(
                        listed.rows().features(),
                        listed.rows().start(i),
                        listed.rows().end(i));
            }
            limits.request().checkFeatures(scorer.work());
        }
        double[] bids = kept != null ? kept.bids() : requireNonNull(listed).bids();
        meters.predicted(model.name(), ids.size());
        return AuctionRanking.rank(auction, ids, bids, scorer, arm, state.version());
    }

    /** Returns the shared features with those of one of so many candidates, which is drawn at random. */
    private static Features anyRowOf(
            Auction auction, Catalog.@Nullable Chosen kept, int candidates, FeatureHasher hasher) {
        var row = new Features();
        if (candidates > 0) {
            int drawn = ThreadLocalRandom.current().nextInt(candidates);
            if (kept == null) {
                requireNonNull(auction.candidates()).rows().addRowTo(drawn, row);
            } else {
                try {
                    kept.candidates()[drawn].hash(hasher, row);
                } catch (InvalidInputException e) {
                    throw e.at("candidate", drawn + 1L);
                }
            }
        }
        row.addAll(auction.context());
        return row;
    }

    private Prediction scoreFile(RequestRows.Body body, ServedModel model, ServingState state, FeatureHasher hasher)
            throws IOException {
        if (body.options().skipInvalid()) {
            throw new InvalidInputException("skipInvalid", "is for writes; predictions are answered row for row");
        }
        boolean warm = state.predictor().isWarm();
        int audited = audits.rowsFor(model, body.options());
        var rows = new RequestRows(body, hasher, state, limits, audited);
        DoubleStream.Builder probabilities = DoubleStream.builder();
        boolean hasGaps = false;
        for (var row = new Example(); rows.next(row); ) {
            if (model.askedFields().wants(rows.count() - 1)) {
                model.askedFields().add(row.features(), state, hasher);
            }
            hasGaps |= rows.hasPassedBlanks();
            probabilities.add(state.predictor().probability(row.features()));
        }
        audits.used(model, audited, rows.count());
        var warnings = new ArrayList<>(rows.warnings());
        if (hasGaps) {
            warnings.add("blank rows have no prediction, so the later predictions do not line up with their rows");
        }
        meters.predicted(model.name(), (int) rows.count());
        return new Prediction.Batch(probabilities.build().toArray(), state.version(), warm, warnings);
    }

    private double[] scoreRows(List<Features> rows, ServingState state, FeatureHasher hasher, AskedFields asked) {
        Predictor predictor = state.predictor();
        double[] probabilities = new double[rows.size()];
        // Each row is scored in this copy, so that only one row at a time is held with its crosses.
        var row = new Features();
        long features = 0;
        for (int i = 0; i < probabilities.length; i++) {
            row.set(rows.get(i));
            try {
                features += predictor.finish(row, hasher);
            } catch (InvalidInputException e) {
                throw e.at("row", i + 1L);
            }
            limits.request().checkFeatures(features);
            if (asked.wants(i)) {
                asked.add(row, state, hasher);
            }
            probabilities[i] = predictor.probability(row);
        }
        return probabilities;
    }
}
