package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The terms of an auction that cannot be folded, since each pairs a feature of the context with one of a candidate.
 * Many candidates share a feature, so what each adds is worked out once. For one thread.
 */
final class OpenTerms {
    private static final int REMEMBERED = 256;

    private final TermReader reader;
    private final LinearRow row;
    private final OpenPairs crosses;
    private final OpenPairs tracks;
    private final @Nullable OpenTracks histories;
    private final @Nullable OwnedSums[] remembered = new OwnedSums[REMEMBERED];

    /** The sums that have been asked for and not yet read, each with a row of crosses and one of tracks. */
    private final List<OwnedSums> unread = new ArrayList<>(REMEMBERED / 2);

    private final RowBlock crossTerms = new RowBlock(REMEMBERED / 2);
    private final RowBlock trackPairs = new RowBlock(0);

    OpenTerms(TermReader reader, LinearRow row, OpenPairs crosses, OpenPairs tracks, @Nullable OpenTracks histories) {
        this.reader = reader;
        this.row = row;
        this.crosses = crosses;
        this.tracks = tracks;
        this.histories = histories;
    }

    /** Returns what one of a candidate's {@link Members} adds. It is filled in by the next {@link #read}. */
    OwnedSums ask(long[] members, int at) {
        long identity = Members.identity(members, at);
        int place = (int) identity & (REMEMBERED - 1);
        OwnedSums sums = remembered[place];
        if (sums == null || sums.owner != identity) {
            sums = new OwnedSums(identity);
            remembered[place] = sums;
            unread.add(sums);
            crosses.addTerms(members, at, crossTerms);
            tracks.addTerms(members, at, trackPairs);
        }
        return sums;
    }

    /** Looks up all that has been asked for at once, so that the cache misses overlap. */
    void read() {
        Features terms = crossTerms.features();
        reader.find(terms);
        if (histories != null) {
            histories.find(trackPairs.features());
        }
        for (int r = 0; r < unread.size(); r++) {
            OwnedSums sums = unread.get(r);
            if (crossTerms.end(r) > crossTerms.start(r)) {
                reader.read(terms, crossTerms.start(r), crossTerms.end(r), row);
                sums.add(row);
            }
            for (int i = trackPairs.start(r); histories != null && i < trackPairs.end(r); i++) {
                sums.add(histories.termsOf(trackPairs.features(), i));
            }
        }
        unread.clear();
        crossTerms.clear();
        trackPairs.clear();
    }
}
