package dev.regretless.client;

import dev.regretless.input.UserText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Candidates that take part in many auctions. Over HTTP they are sent once, and again whenever the service has
 * forgotten them, and an auction only names them. In this process they are scored as any kept {@link Candidate} is. It
 * is immutable.
 */
public final class Catalog {
    private final Contents contents;
    private final List<Candidate> chosen;

    /** What a catalog shares with the parts of it. */
    static final class Contents {
        final List<Candidate> candidates;
        final Map<String, Candidate> byId = new HashMap<>();

        /** The name that a service gave it, which is the same at every service. */
        volatile @Nullable String name;

        /** Whether a service has refused it for what it is, such as too large. Auctions are then sent in full. */
        volatile boolean refused;

        Contents(List<Candidate> candidates) {
            this.candidates = candidates;
            for (Candidate candidate : candidates) {
                if (byId.put(candidate.id(), candidate) != null) {
                    throw new IllegalArgumentException(
                            "the id " + UserText.quote(candidate.id()) + " is in the catalog twice");
                }
            }
        }
    }

    private Catalog(Contents contents, List<Candidate> chosen) {
        this.contents = contents;
        this.chosen = chosen;
    }

    /**
     * Makes a catalog. This makes no call.
     *
     * @param candidates each with an id of its own; all with a bid, or all without
     * @return the catalog, to be kept
     */
    public static Catalog of(List<Candidate> candidates) {
        List<Candidate> all = List.copyOf(candidates);
        Scoring.Auction.bidsOf(all);
        return new Catalog(new Contents(all), all);
    }

    /**
     * Returns some of its candidates, for one auction. Only their ids and bids are sent.
     *
     * @param candidates ones that the catalog was made from, as they are or {@linkplain Candidate#withBid with other
     *     bids}
     * @return a catalog of those alone
     */
    public Catalog only(List<Candidate> candidates) {
        List<Candidate> some = List.copyOf(candidates);
        for (Candidate candidate : some) {
            Candidate listed = contents.byId.get(candidate.id());
            if (listed == null || !listed.features().equals(candidate.features())) {
                throw new IllegalArgumentException(
                        "the candidate " + UserText.quote(candidate.id()) + " is not from the catalog");
            }
        }
        return new Catalog(contents, some);
    }

    /** {@return its candidates} */
    public List<Candidate> candidates() {
        return chosen;
    }

    Contents contents() {
        return contents;
    }

    @SuppressWarnings("ReferenceEquality") // A part has a list of its own, even if it has them all.
    boolean isWhole() {
        return chosen == contents.candidates;
    }
}
