package dev.regretless.format.request;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import dev.regretless.format.json.Json;
import dev.regretless.format.json.JsonValues;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * The candidates of a JSON request.
 *
 * @param ids each is a {@code String}, or a {@code BigInteger} where the request had a whole number
 * @param rows their own features, unsorted
 * @param bids one for each, or none
 * @param starts where each one's object of features begins in the body, or −1; none unless they were asked for
 */
public record Candidates(List<Object> ids, RowBlock rows, double[] bids, int[] starts) {
    private static final List<String> KEYS = List.of("id", "features", "bid");
    private static final double MAX_BID = 1e15;

    /** A first guess at the size of a block, from that of the body, and its limit. */
    private static final int BYTES_A_FEATURE = 16;

    private static final int MAX_FIRST_FEATURES = 1 << 14;

    /** Reads the body of a catalog, with its starts. */
    public static Candidates ofCatalog(byte[] body, FeatureHasher hasher, RequestLimits limits) {
        try (JsonParser json = Json.parser(body, 0, body.length)) {
            json.nextToken();
            Json.require(json, JsonToken.START_OBJECT, null, "the body must be a JSON object with 'candidates'");
            Candidates found = null;
            for (String key = json.nextName(); key != null; key = json.nextName()) {
                if (!key.equals("candidates")) {
                    throw new InvalidInputException(key, Options.unknownKey(key, List.of("candidates")));
                }
                json.nextToken();
                found = new ListReader(json, hasher, body.length, true).read(limits);
            }
            Json.requireEnd(json);
            if (found == null) {
                throw new InvalidInputException("candidates", "is missing");
            }
            return found;
        } catch (JacksonException e) {
            throw Json.invalid(e);
        }
    }

    /** Reads the list at which the parser stands. */
    static Candidates read(JsonParser json, FeatureHasher hasher, int bodyBytes, RequestLimits limits) {
        return new ListReader(json, hasher, bodyBytes, false).read(limits);
    }

    /** Reads again the features that begin at one of the starts of a body. */
    public static void readFeatures(byte[] body, int start, FeatureHasher hasher, Features into) {
        try (JsonParser json = Json.parser(body, start, body.length)) {
            json.nextToken();
            JsonValues.readFeatures(json, hasher, into);
        } catch (JacksonException e) {
            throw Json.invalid(e);
        }
    }

    static String readId(JsonParser json, FeatureHasher hasher, String key) {
        String text = JsonValues.scalar(json, key);
        hasher.limits().checkLength(key, text.length());
        return text;
    }

    static double readBid(JsonParser json, String key) {
        double bid = JsonValues.number(json, key);
        if (!(bid >= 0 && bid <= MAX_BID)) {
            throw new InvalidInputException(key, "must be from 0 to 1e15");
        }
        return bid + 0.0;
    }

    private static final class ListReader {
        private final JsonParser json;
        private final FeatureHasher hasher;
        private final boolean notesStarts;
        private final List<Object> ids = new ArrayList<>();
        private final RowBlock rows;
        private final Features own = new Features();
        private final DoubleStream.Builder bids = DoubleStream.builder();
        private final IntStream.Builder starts = IntStream.builder();

        ListReader(JsonParser json, FeatureHasher hasher, int bodyBytes, boolean notesStarts) {
            this.json = json;
            this.hasher = hasher;
            this.notesStarts = notesStarts;
            this.rows = new RowBlock(Math.min(MAX_FIRST_FEATURES, bodyBytes / BYTES_A_FEATURE));
        }

        Candidates read(RequestLimits limits) {
            Json.require(json, JsonToken.START_ARRAY, "candidates", "must be a list");
            while (json.nextToken() != JsonToken.END_ARRAY) {
                limits.checkCandidates(ids.size() + 1);
                own.clear();
                try {
                    readOne();
                } catch (InvalidInputException e) {
                    throw e.at("candidate", ids.size() + 1L);
                }
                limits.checkFeatures((long) rows.features().size() + own.size());
                rows.add(own);
            }
            double[] given = bids.build().toArray();
            if (given.length > 0 && given.length != ids.size()) {
                throw new InvalidInputException("bid", "must be given for every candidate, or for none");
            }
            return new Candidates(ids, rows, given, starts.build().toArray());
        }

        private void readOne() {
            Json.require(json, JsonToken.START_OBJECT, null, "a candidate must be an object with 'id' and 'features'");
            Object id = null;
            double bid = Double.NaN;
            int start = -1;
            for (String key = json.nextName(); key != null; key = json.nextName()) {
                JsonToken token = json.nextToken();
                if (!KEYS.contains(key)) {
                    throw new InvalidInputException(key, Options.unknownKey(key, KEYS));
                } else if (token != JsonToken.VALUE_NULL && key.equals("id")) {
                    String text = readId(json, hasher, key);
                    id = token == JsonToken.VALUE_NUMBER_INT ? new BigInteger(text) : text;
                } else if (token != JsonToken.VALUE_NULL && key.equals("bid")) {
                    bid = readBid(json, key);
                } else if (token != JsonToken.VALUE_NULL) {
                    if (start >= 0) {
                        throw new InvalidInputException(key, "is given twice");
                    }
                    start = notesStarts ? (int) json.currentTokenLocation().getByteOffset() : start;
                    JsonValues.readFeatures(json, hasher, own);
                }
            }
            if (id == null) {
                throw new InvalidInputException("id", "is missing");
            }
            if (!Double.isNaN(bid)) {
                bids.accept(bid);
            }
            if (notesStarts) {
                starts.accept(start);
            }
            ids.add(id);
        }
    }
}
