package dev.regretless.client;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A way to score: in this process or over HTTP. Both give the same answers, and refuse the same input. */
interface Scoring {
    Prediction predict(Fields features);

    List<Prediction> rank(Auction auction);

    /** A checked request. It has a bid for each candidate, or none, and the catalog that they are from, if any. */
    record Auction(
            Fields context,
            List<Candidate> candidates,
            @Nullable Catalog catalog,
            double[] bids,
            int top,
            boolean explore) {
        static Auction of(
                Map<String, ?> context, List<Candidate> given, @Nullable Catalog catalog, int top, boolean explore) {
            if (top < 1) {
                throw new IllegalArgumentException("top must be at least 1");
            }
            List<Candidate> candidates = List.copyOf(given);
            return new Auction(Fields.of(context), candidates, catalog, bidsOf(candidates), top, explore);
        }

        static double[] bidsOf(List<Candidate> candidates) {
            boolean bidding =
                    !candidates.isEmpty() && !Double.isNaN(candidates.get(0).bid());
            double[] bids = new double[bidding ? candidates.size() : 0];
            for (int i = 0; i < candidates.size(); i++) {
                double bid = candidates.get(i).bid();
                if (Double.isNaN(bid) == bidding) {
                    throw new IllegalArgumentException("a bid must be given for every candidate, or for none");
                } else if (bidding) {
                    bids[i] = bid;
                }
            }
            return bids;
        }
    }
}
