package dev.regretless.client;

import dev.regretless.follow.http.RefusedCall;
import dev.regretless.input.Reason;
import dev.regretless.predict.ArmChoice;
import dev.regretless.predict.BidTerms;
import dev.regretless.predict.Outcomes;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Scores by the service's route {@code predict}. */
record RemoteScoring(Calls calls, String model, Duration timeout, Asking asking) implements Scoring {
    RemoteScoring on(Asking other) {
        return new RemoteScoring(calls, model, timeout, other);
    }

    BidTerms terms() {
        return asking.terms();
    }

    @Override
    public Prediction predict(Fields features) {
        return call(deadline -> {
            Object answer = post("predict", Calls.object(json -> features.write(writeWith(json))), deadline);
            return prediction(null, answer, answer);
        });
    }

    @Override
    public List<Prediction> rank(Auction auction) {
        Catalog catalog = auction.catalog();
        return call(
                deadline -> catalog == null ? rankInFull(auction, deadline) : rankByName(auction, catalog, deadline));
    }

    /** Each candidate is sent with its position as its id, so that the caller's ids need not differ. */
    private List<Prediction> rankInFull(Auction auction, long deadline) throws IOException {
        List<Candidate> candidates = auction.candidates();
        Object answer = post(
                "predict", request(auction, json -> writeCandidates(json, candidates, Integer::toString)), deadline);
        return ranked(answer, id -> candidates.get(Integer.parseInt(id)));
    }

    /** Behind a load balancer the catalog may go to one pod and the auction to another, so the last try names none. */
    private List<Prediction> rankByName(Auction auction, Catalog catalog, long deadline) throws IOException {
        Catalog.Contents contents = catalog.contents();
        Map<String, Candidate> byId = catalog.isWhole()
                ? contents.byId
                : auction.candidates().stream()
                        .collect(Collectors.toMap(Candidate::id, it -> it, (first, again) -> first));
        // Two bids for one id could not be told apart in the answer, and no bids would mean the catalog's own.
        boolean canBeNamed = byId.size() == auction.candidates().size()
                && (auction.bids().length > 0
                        || contents.candidates.isEmpty()
                        || Double.isNaN(contents.candidates.get(0).bid()));
        for (int tries = 0; canBeNamed && !contents.refused && tries < 2; tries++) {
            String known = contents.name;
            String name = known == null || tries > 0 ? postCatalog(contents, deadline) : known;
            if (name == null) {
                break;
            }
            try {
                return ranked(
                        post(
                                "predict",
                                request(auction, json -> writeSelection(json, name, auction, catalog)),
                                deadline),
                        byId::get);
            } catch (RefusedCall e) {
                if (e.status() != Reason.UNKNOWN_CATALOG.status()) {
                    throw e;
                }
            }
        }
        return rankInFull(auction, deadline);
    }

    /** Returns null if the service does not keep it. The auction in full then succeeds, or says what is wrong. */
    private @Nullable String postCatalog(Catalog.Contents contents, long deadline) throws IOException {
        byte[] body = Calls.object(json -> writeCandidates(
                json, contents.candidates, i -> contents.candidates.get(i).id()));
        try {
            contents.name = Calls.member(post("catalogs", body, deadline), "catalog", String.class);
            return contents.name;
        } catch (RefusedCall e) {
            contents.refused = e.status() == HttpURLConnection.HTTP_ENTITY_TOO_LARGE
                    || e.status() == HttpURLConnection.HTTP_BAD_REQUEST;
            return null;
        }
    }

    private byte[] request(Auction auction, Consumer<JsonGenerator> candidates) {
        return Calls.object(json -> {
            auction.context().write(writeWith(json));
            if (terms().per() != null) {
                json.writeStringProperty("per", terms().per()).writeBooleanProperty("perValue", terms().perValue());
            }
            if (auction.explore() && asking.width() != 1) {
                json.writeNumberProperty("explore", asking.width());
            } else {
                json.writeBooleanProperty("explore", auction.explore());
            }
            candidates.accept(json.writeNumberProperty("top", auction.top()));
        });
    }

    /** A service of the release before knows none of these keys, so each is sent only where it is needed. */
    private JsonGenerator writeWith(JsonGenerator json) {
        if (!terms().with().isEmpty()) {
            json.writeName("with")
                    .writeArray(
                            terms().with().toArray(String[]::new),
                            0,
                            terms().with().size());
        }
        if (asking.arm().challenger() != null) {
            json.writeStringProperty("challenger", asking.arm().challenger());
        }
        return asking.arm().unit() == null
                ? json
                : json.writeStringProperty("unit", asking.arm().unit());
    }

    private static void writeCandidates(JsonGenerator json, List<Candidate> candidates, IntFunction<String> id) {
        json.writeArrayPropertyStart("candidates");
        for (int i = 0; i < candidates.size(); i++) {
            candidates.get(i).features().write(json.writeStartObject().writeStringProperty("id", id.apply(i)));
            if (!Double.isNaN(candidates.get(i).bid())) {
                json.writeNumberProperty("bid", candidates.get(i).bid());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeSelection(JsonGenerator json, String name, Auction auction, Catalog catalog) {
        json.writeStringProperty("catalog", name);
        if (!catalog.isWhole()) {
            json.writeArrayPropertyStart("ids");
            auction.candidates().forEach(candidate -> json.writeString(candidate.id()));
            json.writeEndArray();
            if (auction.bids().length > 0) {
                json.writeName("bids").writeArray(auction.bids(), 0, auction.bids().length);
            }
        }
    }

    private List<Prediction> ranked(Object answer, Function<String, @Nullable Candidate> byId) throws IOException {
        var ranked = new ArrayList<Prediction>();
        for (Object entry : Calls.member(answer, "predictions", List.class)) {
            ranked.add(prediction(byId.apply(Calls.member(entry, "id", String.class)), entry, answer));
        }
        return List.copyOf(ranked);
    }

    private Object post(String route, byte[] body, long deadline) throws IOException {
        return calls.post("/" + model + "/" + route, body, null, deadline);
    }

    private interface Exchange<T> {
        T by(long deadline) throws IOException;
    }

    private Prediction prediction(@Nullable Candidate candidate, Object entry, Object answer) throws IOException {
        double probability = Calls.member(entry, "probability", Number.class).doubleValue();
        double worth = 1;
        var forecasts = new ArrayList<Outcomes.Forecast>();
        for (String name : terms().with()) {
            Map<?, ?> own = Calls.member(Calls.member(entry, "outcomes", Map.class), name, Map.class);
            var forecast = new Outcomes.Forecast(
                    name,
                    Calls.member(own, "probability", Number.class).doubleValue(),
                    own.get("meanValue") instanceof Number value ? value.doubleValue() : Double.NaN,
                    Calls.member(own, "warm", Boolean.class));
            forecasts.add(forecast);
            worth = candidate != null && name.equals(terms().per())
                    ? terms().worthOf(forecast.probability(), forecast.meanValue())
                    : worth;
        }
        return new Prediction(
                candidate,
                probability,
                (candidate == null || Double.isNaN(candidate.bid()) ? 1 : candidate.bid()) * probability * worth,
                Outcome.byModel(forecasts),
                ((Map<?, ?>) entry).get("propensity") instanceof Number chance ? chance.doubleValue() : Double.NaN,
                asking.answeredBy(
                        asking.arm().equals(ArmChoice.NONE) ? null : Calls.member(answer, "arm", String.class)),
                Calls.member(answer, "version", Number.class).longValue(),
                Calls.member(answer, "warm", Boolean.class));
    }

    private <T> T call(Exchange<T> exchange) {
        long deadline = System.nanoTime() + TimeUnit.NANOSECONDS.convert(timeout);
        for (boolean mayRepeat = true; ; mayRepeat = false) {
            try {
                return exchange.by(deadline);
            } catch (RefusedCall e) {
                throw Calls.isInvalid(e)
                        ? new IllegalArgumentException(e.getMessage(), e)
                        : new RegretlessException(e.status(), e.getMessage(), e);
            } catch (IOException e) {
                // A connection that was kept alive may have just been closed by a pod that is stopping.
                if (!mayRepeat
                        || deadline - System.nanoTime() <= 0
                        || Thread.currentThread().isInterrupted()) {
                    throw new RegretlessException(0, e.getMessage(), e);
                }
            }
        }
    }
}
