package dev.regretless.service;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.format.request.Auction;
import dev.regretless.format.request.Candidates;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import dev.regretless.predict.KeptCandidate;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * Candidates that a caller has sent once, to name them in many auctions. It keeps their JSON, for when the model's
 * kinds change.
 */
final class Catalog {
    /**
     * The most heap that a candidate and each of its features take: its id, its hashes, and its sums with their
     * deviations.
     */
    private static final int CANDIDATE_BYTES = 700;

    private static final int FEATURE_BYTES = 40;
    private static final int NAME_BYTES = 16;

    private final String name;
    private final long bytes;
    private final Chosen all;
    private final Map<String, Integer> placeById = new HashMap<>();

    /** The candidates of one auction, with their ids, and a bid for each or none. */
    record Chosen(List<Object> ids, KeptCandidate[] candidates, double[] bids) {}

    private static final class Listed extends KeptCandidate {
        private final byte[] body;
        private final int start;

        Listed(byte[] body, int start) {
            this.body = body;
            this.start = start;
        }

        @Override
        public void hash(FeatureHasher hasher, Features row) {
            if (start >= 0) {
                Candidates.readFeatures(body, start, hasher, row);
            }
        }
    }

    Catalog(byte[] body, FeatureHasher hasher, RequestLimits limits) {
        Candidates listed = Candidates.ofCatalog(body, hasher, limits);
        var candidates = new KeptCandidate[listed.ids().size()];
        long idBytes = 0;
        for (int i = 0; i < candidates.length; i++) {
            String id = listed.ids().get(i).toString();
            if (placeById.put(id, i) != null) {
                throw new InvalidInputException("id", UserText.quote(id) + " is in the catalog twice")
                        .at("candidate", i + 1L);
            }
            candidates[i] = new Listed(body, listed.starts()[i]);
            idBytes += 2L * id.length();
        }
        this.all = new Chosen(listed.ids(), candidates, listed.bids());
        this.bytes = body.length
                + idBytes
                + (long) CANDIDATE_BYTES * candidates.length
                + (long) FEATURE_BYTES * listed.rows().features().size();
        this.name = nameOf(body);
    }

    /** Callers share the names, so the hash must be one whose collisions cannot be chosen. */
    private static String nameOf(byte[] body) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(body), 0, NAME_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has it", e);
        }
    }

    String name() {
        return name;
    }

    long bytes() {
        return bytes;
    }

    Chosen choose(Auction.Selection selection) {
        List<String> ids = selection.ids();
        Chosen chosen = ids == null ? all : withIds(ids);
        double[] bids = selection.bids();
        if (bids != null && bids.length != chosen.candidates.length) {
            throw new InvalidInputException(
                    "bids",
                    "must have one for each of the " + chosen.candidates.length
                            + (ids == null ? " candidates of the catalog" : " ids") + ", and has " + bids.length);
        }
        return bids == null ? chosen : new Chosen(chosen.ids, chosen.candidates, bids);
    }

    private Chosen withIds(List<String> ids) {
        var chosen = new Chosen(
                new ArrayList<>(ids.size()),
                new KeptCandidate[ids.size()],
                new double[all.bids.length == 0 ? 0 : ids.size()]);
        var taken = new BitSet();
        for (int i = 0; i < ids.size(); i++) {
            Integer place = placeById.get(ids.get(i));
            if (place == null) {
                throw new InvalidInputException("ids", UserText.quote(ids.get(i)) + " is not in the catalog");
            } else if (taken.get(place)) {
                throw new InvalidInputException("ids", UserText.quote(ids.get(i)) + " is given twice");
            }
            taken.set(place);
            chosen.ids.add(all.ids.get(place));
            chosen.candidates[i] = all.candidates[place];
            if (all.bids.length > 0) {
                chosen.bids[i] = all.bids[place];
            }
        }
        return chosen;
    }
}
