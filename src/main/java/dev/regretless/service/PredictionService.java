package dev.regretless.service;

import dev.regretless.engine.LiveModel;
import dev.regretless.error.InvalidInputException;
import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.format.Auction;
import dev.regretless.format.RowKind;
import dev.regretless.format.Tensors;
import dev.regretless.model.Model;
import dev.regretless.monitor.AskedFields;
import dev.regretless.predict.HasherPool;
import dev.regretless.predict.Predictor;
import dev.regretless.replica.CooperativeYield;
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
     */
    public record Inference(@Nullable String id, Prediction.Batch batch) {}

    public PredictionService(ServiceLimits limits, ServiceMeters meters) {
        this.limits = limits;
        this.meters = meters;
    }

    /** Scores one row or an auction in a JSON document, or each row of a file. */
    public Prediction predict(LiveModel live, byte[] body, RowOptions options) throws IOException {
        CooperativeYield.expectPredictions();
        Model model = live.model();
        // The version is read before the predictor, so that the answer reflects at least the version that it names.
        long version = model.status().version();
        Predictor predictor = model.predictor();
        boolean warm = predictor.isWarm();
        try (HasherPool.Loan loan = predictor
                .hashers()
                .borrow(limits.input(), options.droppedFrom(predictor.settings().features()))) {
            FeatureHasher hasher = loan.hasher();
            if (!options.isJson()) {
                var rows = new RequestRows.Body(body, options, RowKind.QUERY);
                var warnings = new ArrayList<String>();
                double[] probabilities = scoreFile(rows, live, predictor, hasher, warnings);
                meters.predicted(live.name(), probabilities.length);
                return new Prediction.Batch(probabilities, version, warm, warnings);
            }
            Auction auction = Auction.read(body, hasher, new Features(), limits.request());
            List<Object> ids = auction.ids();
            if (live.askedFields().wants(0)) {
                live.askedFields().add(anyRowOf(auction), predictor, hasher);
            }
            Prediction prediction = ids == null
                    ? new Prediction.Single(predictor.predict(auction.context(), hasher), version, warm)
                    : AuctionRanking.rank(
                            auction,
                            predictor.sharing(auction.context(), hasher, auction.explore()),
                            limits.request(),
                            version,
                            warm);
            meters.predicted(live.name(), ids == null ? 1 : ids.size());
            return prediction;
        }
    }

    /** Scores a request in the Open Inference Protocol, which has one tensor for each field. */
    public Inference infer(LiveModel live, byte[] body) {
        CooperativeYield.expectPredictions();
        Model model = live.model();
        long version = model.status().version();
        Predictor predictor = model.predictor();
        boolean warm = predictor.isWarm();
        try (HasherPool.Loan loan = predictor.hashers().borrow(limits.input())) {
            Tensors tensors = Tensors.read(body, loan.hasher(), limits.request());
            double[] probabilities = scoreRows(tensors.rows(), predictor, loan.hasher(), live.askedFields());
            meters.predicted(live.name(), probabilities.length);
            return new Inference(tensors.id(), new Prediction.Batch(probabilities, version, warm, List.of()));
        }
    }

    /** Returns what each feature of one JSON row adds to its logit. */
    public Predictor.Explanation explain(LiveModel live, byte[] body) {
        Predictor predictor = live.model().predictor();
        var row = new Features();
        row.keepNames();
        try (HasherPool.Loan loan = predictor.hashers().borrow(limits.input())) {
            if (Auction.read(body, loan.hasher(), row, limits.request()).ids() != null) {
                throw new InvalidInputException("candidates", "cannot be explained together; send one row's features");
            }
            predictor.finish(row, loan.hasher());
        }
        return predictor.explain(row);
    }

    /** Returns the shared features with those of one candidate, which is drawn at random. */
    private static Features anyRowOf(Auction auction) {
        var row = new Example();
        ExampleBatch.Cursor candidates = auction.candidates().cursor();
        for (int left = ThreadLocalRandom.current()
                        .nextInt(Math.max(1, auction.candidates().count()));
                left >= 0;
                left--) {
            candidates.next(row);
        }
        row.features().addAll(auction.context());
        return row.features();
    }

    private double[] scoreFile(
            RequestRows.Body body, LiveModel live, Predictor predictor, FeatureHasher hasher, List<String> warnings)
            throws IOException {
        if (body.options().skipInvalid()) {
            throw new InvalidInputException("skipInvalid", "is for writes; predictions are answered row for row");
        }
        int audited = audits.rowsFor(live, body.options());
        var rows = new RequestRows(body, hasher, live.model().status(), limits, audited);
        DoubleStream.Builder probabilities = DoubleStream.builder();
        boolean hasGaps = false;
        for (var row = new Example(); rows.next(row); ) {
            if (live.askedFields().wants(rows.count() - 1)) {
                live.askedFields().add(row.features(), predictor, hasher);
            }
            hasGaps |= rows.hasPassedBlanks();
            probabilities.add(predictor.probability(row.features()));
        }
        audits.used(live, audited, rows.count());
        warnings.addAll(rows.warnings());
        if (hasGaps) {
            warnings.add("blank rows have no prediction, so the later predictions do not line up with their rows");
        }
        return probabilities.build().toArray();
    }

    private double[] scoreRows(List<Features> rows, Predictor predictor, FeatureHasher hasher, AskedFields asked) {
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
                asked.add(row, predictor, hasher);
            }
            probabilities[i] = predictor.probability(row);
        }
        return probabilities;
    }
}
