package dev.regretless.server.http;

import static java.util.Objects.requireNonNull;

import dev.regretless.engine.LiveModel;
import dev.regretless.error.InvalidInputException;
import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.format.Auction;
import dev.regretless.format.RequestLimits;
import dev.regretless.format.RowKind;
import dev.regretless.format.ValidatingRowReader;
import dev.regretless.learn.math.Logistic;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.predict.AuctionScorer;
import dev.regretless.predict.Predictor;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.springframework.stereotype.Component;
import tools.jackson.core.io.SerializedString;

/** The predict route: one example, an auction, or a file of rows. */
@Component
final class Predictions {
    private static final int ANSWER_BYTES_A_ROW = 64;
    private static final SerializedString ID = new SerializedString("id");
    private static final SerializedString PROBABILITY = new SerializedString("probability");

    private final Bodies bodies;
    private final Hashers hashers;
    private final RequestLimits limits;

    Predictions(Bodies bodies, Hashers hashers, Limits limits) {
        this.bodies = bodies;
        this.hashers = hashers;
        this.limits = limits.request();
    }

    /** Returns how many probabilities it sent. */
    int answer(LiveModel live, HttpServletRequest request, HttpServletResponse response) throws IOException {
        RowQuery query = RowQuery.of(request);
        try (Bodies.Body body = bodies.read(request)) {
            Model model = live.model();
            // Read before scoring, so that the answer reflects at least the version that it names.
            ModelStatus status = model.status();
            try (Hashers.Loan loan = hashers.borrow(live, status.settings().features(), query.ignored())) {
                if (!query.isJson()) {
                    return rows(
                            query.rowReader(body.bytes(), loan.hasher(), RowKind.QUERY, status.settings(), limits),
                            model.predictor(),
                            status,
                            response);
                }
                Auction auction = Auction.read(body.bytes(), loan.hasher(), new Features(), limits);
                return auction.ids() == null
                        ? one(auction.context(), loan.hasher(), model.predictor(), status, response)
                        : auction(
                                auction,
                                model.predictor().sharing(auction.context(), loan.hasher(), auction.explore()),
                                status,
                                response);
            }
        }
    }

    private static int one(
            Features row, FeatureHasher hasher, Predictor scorer, ModelStatus status, HttpServletResponse response)
            throws IOException {
        hasher.finish(row, false);
        status.settings().check(row);
        double probability = Logistic.sigmoid(scorer.logit(row));
        Answer.send(
                response,
                ANSWER_BYTES_A_ROW,
                json -> json.writeNumberProperty("probability", probability)
                        .writeNumberProperty("version", status.version()));
        return 1;
    }

    private int auction(Auction auction, AuctionScorer scorer, ModelStatus status, HttpServletResponse response)
            throws IOException {
        List<Object> ids = requireNonNull(auction.ids());
        double[] logits = new double[ids.size()];
        double[] ranks = new double[ids.size()];
        var candidate = new Example();
        ExampleBatch.Cursor candidates = auction.candidates().cursor();
        for (int i = 0; candidates.next(candidate); i++) {
            try {
                logits[i] = scorer.logit(candidate.features());
            } catch (InvalidInputException e) {
                throw e.at("candidate", i + 1L);
            }
            ranks[i] = logits[i] + scorer.noise();
            limits.checkFeatures(scorer.work());
        }
        int[] order = order(auction, ranks);
        Answer.send(response, ANSWER_BYTES_A_ROW * (order.length + 1), json -> {
            json.writeArrayPropertyStart("predictions");
            for (int i : order) {
                json.writeStartObject().writeName(ID);
                if (ids.get(i) instanceof BigInteger number) {
                    json.writeNumber(number);
                } else {
                    json.writeString(ids.get(i).toString());
                }
                json.writeName(PROBABILITY)
                        .writeNumber(Logistic.sigmoid(logits[i]))
                        .writeEndObject();
            }
            json.writeEndArray().writeNumberProperty("version", status.version());
        });
        return ids.size();
    }

    /** Best first if a top or exploration was asked for. Ties keep the request's order. */
    private static int[] order(Auction auction, double[] ranks) {
        IntStream all = IntStream.range(0, ranks.length);
        if (auction.top() == 0 && !auction.explore()) {
            return all.toArray();
        }
        return all.boxed()
                .sorted((a, b) -> Double.compare(ranks[b], ranks[a]))
                .limit(auction.top() == 0 ? ranks.length : auction.top())
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private int rows(ValidatingRowReader rowReader, Predictor scorer, ModelStatus status, HttpServletResponse response)
            throws IOException {
        DoubleStream.Builder scored = DoubleStream.builder();
        var row = new Example();
        for (long count = 1; rowReader.next(row); count++) {
            limits.checkEvents(count);
            limits.checkFeatures(rowReader.features());
            scored.add(Logistic.sigmoid(scorer.logit(row.features())));
        }
        double[] probabilities = scored.build().toArray();
        Answer.send(response, ANSWER_BYTES_A_ROW * (probabilities.length + 1), json -> {
            json.writeArrayPropertyStart("predictions");
            for (double probability : probabilities) {
                json.writeStartObject()
                        .writeName(PROBABILITY)
                        .writeNumber(probability)
                        .writeEndObject();
            }
            json.writeEndArray().writeNumberProperty("version", status.version());
        });
        return probabilities.length;
    }
}
