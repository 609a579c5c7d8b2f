package dev.regretless.format.request;

import dev.regretless.input.InvalidInputException;

/**
 * What one request may hold.
 *
 * @param features the most features in all its rows together, after crosses, which bounds its memory and its work
 */
public record RequestLimits(int events, int candidates, long features) {
    public void checkEvents(long count) {
        check(count, events, "events");
    }

    public void checkCandidates(long count) {
        check(count, candidates, "candidates");
    }

    public void checkFeatures(long count) {
        check(count, features, "features");
    }

    private static void check(long count, long limit, String what) {
        if (count > limit) {
            throw InvalidInputException.tooLarge(
                    "the request has more " + what + " than the limit, " + limit + "; send it in parts");
        }
    }
}
