package dev.regretless.format.request;

import dev.regretless.feature.EventTimes;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.format.json.Json;
import dev.regretless.format.json.JsonValues;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import dev.regretless.predict.ArmChoice;
import dev.regretless.predict.BidTerms;
import dev.regretless.predict.Exploration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * A JSON prediction request: features, and perhaps candidates that share them.
 *
 * @param candidates those that it lists, if it does
 * @param catalog those that it names in their place, if it does
 * @param width what scales exploration, or 0 for none
 * @param top how many of the best to return, or 0 for all in the request's order
 */
public record Auction(
        Features context,
        @Nullable Candidates candidates,
        @Nullable Selection catalog,
        int top,
        double width,
        BidTerms terms,
        ArmChoice arm) {
    /** An example may be scored as it is, so its other keys are allowed and not used. */
    private static final List<String> KEYS = List.of(
            "features",
            "candidates",
            "catalog",
            "ids",
            "bids",
            "top",
            "explore",
            "with",
            "per",
            "perValue",
            "challenger",
            "unit",
            "time",
            "id",
            "label",
            "weight",
            "value",
            "arm",
            "bid",
            "propensity");

    /**
     * Some or all of a catalog.
     *
     * @param ids null for all
     * @param bids null for the catalog's own, if it has any
     */
    public record Selection(String name, @Nullable List<String> ids, double @Nullable [] bids) {}

    /** Whether it is one row, and no auction. */
    public boolean isSingle() {
        return candidates == null && catalog == null;
    }

    /** Reads a request. The shared features go into {@code context}, unsorted, and so does its time. */
    public static Auction read(byte[] body, FeatureHasher hasher, Features context, RequestLimits limits) {
        try (JsonParser json = Json.parser(body, 0, body.length)) {
            json.nextToken();
            Json.require(json, JsonToken.START_OBJECT, null, "the body must be a JSON object with 'features'");
            Candidates candidates = null;
            String catalog = null;
            List<String> ids = null;
            double[] bids = null;
            int top = 0;
            double width = 0;
            String challenger = null;
            String unit = null;
            boolean hasFeatures = false;
            List<String> with = List.of();
            String per = null;
            boolean perValue = false;
            for (String key = json.nextName(); key != null; key = json.nextName()) {
                json.nextToken();
                if (JsonValues.isAbsent(json) && KEYS.contains(key)) {
                    continue;
                }
                hasFeatures |= key.equals("features");
                switch (key) {
                    case "features" -> JsonValues.readFeatures(json, hasher, context);
                    case "candidates" -> candidates = Candidates.read(json, hasher, body.length, limits);
                    case "catalog" -> catalog = Candidates.readId(json, hasher, key);
                    case "ids" -> ids = readIds(json, hasher, limits, key);
                    case "with" -> with = readIds(json, hasher, limits, key);
                    case "per" -> per = Candidates.readId(json, hasher, key);
                    case "perValue" -> perValue = readFlag(json, key);
                    case "bids" -> bids = readBids(json, limits);
                    case "top" -> top = readTop(json);
                    case "explore" -> width = readWidth(json, key);
                    case "challenger" -> challenger = Candidates.readId(json, hasher, key);
                    case "unit" -> unit = Candidates.readId(json, hasher, key);
                    case "time" -> context.setTime(EventTimes.USUAL.read(key, JsonValues.scalar(json, key)));
                    case "id", "label", "weight", "value", "arm", "bid", "propensity" -> json.skipChildren();
                    default -> throw new InvalidInputException(key, Options.unknownKey(key, KEYS));
                }
            }
            Json.requireEnd(json);
            var auction = new Auction(
                    context,
                    candidates,
                    select(catalog, ids, bids, candidates != null),
                    top,
                    width,
                    new BidTerms(with, per, perValue),
                    new ArmChoice(challenger, unit));
            if (auction.isSingle() && (!hasFeatures || top > 0 || width > 0 || per != null)) {
                throw new InvalidInputException(hasFeatures ? "candidates" : "features", "is missing");
            }
            return auction;
        } catch (JacksonException e) {
            throw Json.invalid(e);
        }
    }

    private static @Nullable Selection select(
            @Nullable String catalog, @Nullable List<String> ids, double @Nullable [] bids, boolean hasCandidates) {
        if (catalog != null && hasCandidates) {
            throw new InvalidInputException("catalog", "is in place of 'candidates', so send only one of them");
        } else if (catalog == null && (ids != null || bids != null)) {
            throw new InvalidInputException(ids != null ? "ids" : "bids", "goes with 'catalog'");
        }
        return catalog == null ? null : new Selection(catalog, ids, bids);
    }

    private static List<String> readIds(JsonParser json, FeatureHasher hasher, RequestLimits limits, String key) {
        Json.require(json, JsonToken.START_ARRAY, key, "must be a list");
        var ids = new ArrayList<String>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            limits.checkCandidates(ids.size() + 1);
            ids.add(Candidates.readId(json, hasher, key));
        }
        return ids;
    }

    private static double[] readBids(JsonParser json, RequestLimits limits) {
        Json.require(json, JsonToken.START_ARRAY, "bids", "must be a list");
        DoubleStream.Builder bids = DoubleStream.builder();
        for (int count = 1; json.nextToken() != JsonToken.END_ARRAY; count++) {
            limits.checkCandidates(count);
            bids.accept(Candidates.readBid(json, "bids"));
        }
        return bids.build().toArray();
    }

    private static int readTop(JsonParser json) {
        double top = JsonValues.number(json, "top");
        if (top < 1 || top != Math.rint(top)) {
            throw new InvalidInputException("top", "must be a whole number above 0");
        }
        return (int) top;
    }

    private static double readWidth(JsonParser json, String key) {
        double width = json.currentToken().isNumeric()
                ? JsonValues.number(json, key)
                : json.currentToken().isBoolean() ? (json.getBooleanValue() ? 1 : 0) : Double.NaN;
        if (!(width >= 0 && width <= Exploration.MAX_WIDTH)) {
            throw new InvalidInputException(key, "must be true or false, or a number from 0 to 100");
        }
        return width;
    }

    private static boolean readFlag(JsonParser json, String key) {
        if (!json.currentToken().isBoolean()) {
            throw new InvalidInputException(key, "must be true or false");
        }
        return json.getBooleanValue();
    }
}
