package dev.regretless.client;

import dev.regretless.follow.http.RefusedCall;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Scores by the service's route {@code predict}. */
record RemoteScoring(Calls calls, String model, Duration timeout) implements Scoring {
    @Override
    public Prediction predict(Fields features) {
        return call(Calls.object(features::write), answer -> prediction(null, answer, answer));
    }

    /** Each candidate is sent with its position as its id, so that the caller's ids need not differ. */
    @Override
    public List<Prediction> rank(Auction auction) {
        List<Candidate> candidates = auction.candidates();
        byte[] request = Calls.object(json -> {
            auction.context().write(json);
            json.writeNumberProperty("top", auction.top())
                    .writeBooleanProperty("explore", auction.explore())
                    .writeArrayPropertyStart("candidates");
            for (int i = 0; i < candidates.size(); i++) {
                candidates.get(i).features().write(json.writeStartObject().writeNumberProperty("id", i));
                if (auction.bids().length > 0) {
                    json.writeNumberProperty("bid", auction.bids()[i]);
                }
                json.writeEndObject();
            }
            json.writeEndArray();
        });
        return call(request, answer -> {
            var ranked = new ArrayList<Prediction>();
            for (Object entry : Calls.member(answer, "predictions", List.class)) {
                ranked.add(prediction(
                        candidates.get(Calls.member(entry, "id", Number.class).intValue()), entry, answer));
            }
            return List.copyOf(ranked);
        });
    }

    private interface Reader<T> {
        T read(Object answer) throws IOException;
    }

    private static Prediction prediction(@Nullable Candidate candidate, Object entry, Object answer)
            throws IOException {
        return new Prediction(
                candidate,
                Calls.member(entry, "probability", Number.class).doubleValue(),
                Calls.member(answer, "version", Number.class).longValue(),
                Calls.member(answer, "warm", Boolean.class));
    }

    private <T> T call(byte[] request, Reader<T> reader) {
        long deadline = System.nanoTime() + TimeUnit.NANOSECONDS.convert(timeout);
        for (boolean mayRepeat = true; ; mayRepeat = false) {
            try {
                return reader.read(calls.post("/" + model + "/predict", request, null, deadline));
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
