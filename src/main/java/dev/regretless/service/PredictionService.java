package dev.regretless.service;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import dev.regretless.follow.ServedModel;
import dev.regretless.format.request.Auction;
import dev.regretless.format.request.Tensors;
import dev.regretless.format.row.RowKind;
import dev.regretless.input.InvalidInputException;
import dev.regretless.measure.field.AskedFields;
import dev.regretless.predict.HasherPool;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.ServingState;
import dev.regretless.threads.CooperativeYield;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Scores and explains rows. It takes no lock and changes no model. */
public final class PredictionService {
    private final ServiceLimits limits;
    private final ServiceMeters meters;
    private final AuditAllowance audits = new AuditAllowance();

    /**
     * The result of a request in the Open Inference Protocol.
     *
     * @param id the request's id, if it had one
     * @param binary whether the probabilities are wanted as binary data
     */
    public record Inference(@Nullable String id, Prediction.Batch batch, boolean binary) {}

    public PredictionService(ServiceLimits limits, ServiceMeters meters) {
        this.limits = limits;
        this.meters = meters;
    }

    /** Scores one row or an auction in a JSON document, or each row of a file. */
    public Prediction predict(ServedModel model, byte[] body, RowOptions options) throws IOException {
        CooperativeYield.expectPredictions();
        try (ServingState state = model.acquire();
                HasherPool.Loan loan = state.predictor()
                        .hashers()
                        .borrow(
                                limits.input(),
                                options.droppedFrom(state.predictor().settings().features()))) {
            return options.isJson()
                    ? scoreJson(body, model, state, loan.hasher())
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
            if (Auction.read(body, loan.hasher(), row, limits.request()).ids() != null) {
                throw new InvalidInputException("candidates", "cannot be explained together; send one row's features");
            }
            state.predictor().finish(row, loan.hasher());
            return state.predictor().explain(row);
        }
    }

    private Prediction scoreJson(byte[] body, ServedModel model, ServingState state, FeatureHasher hasher) {
        Predictor predictor = state.predictor();
        boolean warm = predictor.isWarm();
        Auction auction = Auction.read(body, hasher, new Features(), limits.request());
        List<Object> ids = auction.ids();
        if (model.askedFields().wants(0)) {
            model.askedFields().add(anyRowOf(auction), state, hasher);
        }
        Prediction prediction = ids == null
                ? new Prediction.Single(predictor.predict(auction.context(), hasher), state.version(), warm)
                : AuctionRanking.rank(
                        auction,
                        predictor.sharing(auction.context(), hasher, ids.size(), auction.explore()),
                        limits.request(),
                        state.version(),
                        warm);
        meters.predicted(model.name(), ids == null ? 1 : ids.size());
        return prediction;
    }

    /** Returns the shared features with those of one candidate, which is drawn at random. */
    private static Features anyRowOf(Auction auction) {
        var row = new Features();
        RowBlock candidates = auction.candidates();
        if (candidates.rows() > 0) {
            candidates.addRowTo(ThreadLocalRandom.current().nextInt(candidates.rows()), row);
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
