package dev.regretless.client;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/**
 * An ad in an auction. It is immutable. One that is kept from auction to auction is scored many times faster in this
 * process, since what its features add is worked out once for each version of the weights.
 */
public final class Candidate {
    private static final double MAX_BID = 1e15;

    private final String id;
    private final Fields features;
    private final double bid;

    private Candidate(String id, Fields features, double bid) {
        this.id = id;
        this.features = features;
        this.bid = bid;
    }

    /**
     * Makes a candidate with no bid.
     *
     * @param id what its prediction will name
     * @param features its own, which are copied; {@link Model} says what they may be
     * @return the candidate
     */
    public static Candidate of(String id, Map<String, ?> features) {
        return new Candidate(requireNonNull(id, "id"), Fields.of(features), Double.NaN);
    }

    /**
     * Returns this candidate with a bid. That is cheap, so it may be done for each auction.
     *
     * @param bid what a click is worth, from 0 to 1e15
     * @return the candidate with that bid
     */
    public Candidate withBid(double bid) {
        if (!(bid >= 0 && bid <= MAX_BID)) {
            throw new IllegalArgumentException("the bid must be from 0 to 1e15, and is " + bid);
        }
        return new Candidate(id, features, bid + 0.0);
    }

    /** {@return its id} */
    public String id() {
        return id;
    }

    Fields features() {
        return features;
    }

    /** NaN if it has none. */
    double bid() {
        return bid;
    }
}
