package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Slots;
import org.jspecify.annotations.Nullable;

/**
 * Reads, for one auction, the histories of the pairs that its context makes with candidates. Their bins are few, and
 * most pairs have never been seen, so what each bin and an unseen pair add to the logit is worked out once.
 */
final class OpenTracks {
    private static final int CACHED_BINS = 32;

    private final TermReader reader;
    private final FeatureTable table;
    private final CrossSet tracks;
    private final RecencyClock.Reading clock;
    private final long time;
    private final Slots slots = new Slots();
    private final Features bin = new Features(1);
    private final LinearRow row;
    private final double[] aspects = new double[History.ASPECTS];

    /** By place, aspect and the low bits of the bin. */
    private final @Nullable OwnedSums[] bins;

    private final @Nullable OwnedSums[] unseen = new OwnedSums[CrossSet.PLACES];

    OpenTracks(LinearModel linear, Recency recency, CrossSet tracks, long time) {
        this.reader = new TermReader(linear);
        this.table = recency.table();
        this.tracks = tracks;
        this.clock = recency.clock().reading();
        this.time = time;
        this.row = new LinearRow(linear);
        this.bins = new OwnedSums[tracks.span() * History.ASPECTS * CACHED_BINS];
    }

    /** Looks up some pairs, each of which has the tag of its place. */
    void find(Features pairs) {
        table.find(pairs, slots);
    }

    /** Returns the terms of one of the pairs that were looked up. */
    OwnedSums termsOf(Features pairs, int i) {
        int place = CrossSet.placeOf(pairs.tag(i));
        OwnedSums sums = slots.holds(i) ? null : unseen[place];
        if (sums == null) {
            sums = new OwnedSums(0);
            History.read(slots.of(i), time, clock, aspects);
            for (int aspect = 0; aspect < History.ASPECTS; aspect++) {
                sums.add(ofBin(place, aspect, History.bin(aspects, aspect)));
            }
            unseen[place] = slots.holds(i) ? unseen[place] : sums;
        }
        return sums;
    }

    private OwnedSums ofBin(int place, int aspect, long number) {
        int at = (place * History.ASPECTS + aspect) * CACHED_BINS + (int) (number & (CACHED_BINS - 1));
        OwnedSums term = bins[at];
        if (term == null || term.owner != number) {
            bin.clear();
            bin.add(RecencyTerms.keyOf(tracks, place, aspect, number), RecencyTerms.tagOf(place, aspect), 1);
            reader.find(bin);
            reader.read(bin, 0, 1, row);
            term = new OwnedSums(number);
            term.add(row);
            bins[at] = term;
        }
        return term;
    }
}
