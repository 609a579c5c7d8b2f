package dev.regretless.format.request;

import dev.regretless.feature.EventTimes;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import dev.regretless.format.json.Json;
import dev.regretless.format.json.JsonExamples;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * A JSON prediction request: features, and perhaps candidates that share them.
 *
 * @param ids the candidates' ids, where a whole number stays one; null if the request has no list of candidates
 * @param top how many of the best to return, or 0 for all in the request's order
 * @param bids those of the candidates, or none
 */
public record Auction(
        Features context, @Nullable List<Object> ids, RowBlock candidates, double[] bids, int top, boolean explore) {
    /** An example may be scored as it is, so its other keys are allowed and not used. */
    private static final List<String> KEYS =
            List.of("features", "candidates", "top", "explore", "time", "id", "label", "weight");

    private static final List<String> CANDIDATE_KEYS = List.of("id", "features", "bid");
    private static final double MAX_BID = 1e15;
    private static final double[] NO_BIDS = {};
    private static final RowBlock NONE = new RowBlock(0);

    /** A first guess at the size of a block, from that of the body, and its limit. */
    private static final int BYTES_A_FEATURE = 16;

    private static final int MAX_FIRST_FEATURES = 1 << 14;

    /** Reads a request. The shared features go into {@code context}, unsorted, and so does its time. */
    public static Auction read(byte[] body, FeatureHasher hasher, Features context, RequestLimits limits) {
        try (JsonParser json = Json.parser(body, 0, body.length)) {
            json.nextToken();
            Json.require(json, JsonToken.START_OBJECT, null, "the body must be a JSON object with 'features'");
            List<Object> ids = null;
            RowBlock candidates = NONE;
            double[] bids = NO_BIDS;
            int top = 0;
            boolean explore = false;
            boolean hasFeatures = false;
            for (String key = json.nextName(); key != null; key = json.nextName()) {
                if (json.nextToken() == JsonToken.VALUE_NULL && KEYS.contains(key)) {
                    continue;
                }
                hasFeatures |= key.equals("features");
                switch (key) {
                    case "features" -> JsonExamples.readFeatures(json, hasher, context);
                    case "candidates" -> {
                        candidates = new RowBlock(Math.min(MAX_FIRST_FEATURES, body.length / BYTES_A_FEATURE));
                        DoubleStream.Builder given = DoubleStream.builder();
                        ids = readCandidates(json, hasher, candidates, given, limits);
                        bids = given.build().toArray();
                    }
                    case "top" -> top = readTop(json);
                    case "explore" -> explore = readFlag(json, key);
                    case "time" -> context.setTime(EventTimes.parseUpTo2200(key, JsonExamples.scalar(json, key)));
                    case "id", "label", "weight" -> json.skipChildren();
                    default -> throw new InvalidInputException(key, Options.unknownKey(key, KEYS));
                }
            }
            Json.requireEnd(json);
            if (ids == null && (!hasFeatures || top > 0 || explore)) {
                throw new InvalidInputException(hasFeatures ? "candidates" : "features", "is missing");
            }
            if (bids.length > 0 && bids.length != candidates.rows()) {
                throw new InvalidInputException("bid", "must be given for every candidate, or for none");
            }
            return new Auction(context, ids, candidates, bids, top, explore);
        } catch (JacksonException e) {
            throw Json.invalid(e);
        }
    }

    private static List<Object> readCandidates(
            JsonParser json, FeatureHasher hasher, RowBlock into, DoubleConsumer bids, RequestLimits limits) {
        Json.require(json, JsonToken.START_ARRAY, "candidates", "must be a list");
        var ids = new ArrayList<Object>();
        var candidate = new Features();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            limits.checkCandidates(ids.size() + 1);
            candidate.clear();
            try {
                ids.add(readCandidate(json, hasher, candidate, bids));
            } catch (InvalidInputException e) {
                throw e.at("candidate", ids.size() + 1L);
            }
            limits.checkFeatures((long) into.features().size() + candidate.size());
            into.add(candidate);
        }
        return ids;
    }

    private static Object readCandidate(JsonParser json, FeatureHasher hasher, Features x, DoubleConsumer bids) {
        Json.require(json, JsonToken.START_OBJECT, null, "a candidate must be an object with 'id' and 'features'");
        Object id = null;
        double bid = Double.NaN;
        for (String key = json.nextName(); key != null; key = json.nextName()) {
            JsonToken token = json.nextToken();
            if (!CANDIDATE_KEYS.contains(key)) {
                throw new InvalidInputException(key, Options.unknownKey(key, CANDIDATE_KEYS));
            } else if (token != JsonToken.VALUE_NULL && key.equals("id")) {
                String text = JsonExamples.scalar(json, key);
                hasher.limits().checkLength(key, text.length());
                id = token == JsonToken.VALUE_NUMBER_INT ? new BigInteger(text) : text;
            } else if (token != JsonToken.VALUE_NULL && key.equals("bid")) {
                bid = readBid(json);
            } else if (token != JsonToken.VALUE_NULL) {
                JsonExamples.readFeatures(json, hasher, x);
            }
        }
        if (id == null) {
            throw new InvalidInputException("id", "is missing");
        }
        if (!Double.isNaN(bid)) {
            bids.accept(bid);
        }
        return id;
    }

    private static double readBid(JsonParser json) {
        double bid = JsonExamples.number(json, "bid");
        if (!(bid >= 0 && bid <= MAX_BID)) {
            throw new InvalidInputException("bid", "must be from 0 to 1e15");
        }
        return bid + 0.0;
    }

    private static int readTop(JsonParser json) {
        double top = JsonExamples.number(json, "top");
        if (top < 1 || top != Math.rint(top)) {
            throw new InvalidInputException("top", "must be a whole number above 0");
        }
        return (int) top;
    }

    private static boolean readFlag(JsonParser json, String key) {
        if (!json.currentToken().isBoolean()) {
            throw new InvalidInputException(key, "must be true or false");
        }
        return json.getBooleanValue();
    }
}
