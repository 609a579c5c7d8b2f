package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Counts what has come through the join, and keeps a rough click rate for while there is no healthy past. */
final class JoinCounts {

    /** Before any click the rate is taken to be this, with the weight of so many impressions. */
    private static final double FIRST_RATE = 0.05;

    private static final double PRIOR_IMPRESSIONS = 10;
    /** The guess forgets its older half when it rests on this many clicks. */
    private static final int GUESS_CLICKS = 200;

    /** Clicks that happened in their window, and came after their impression had left. */
    final RecentShare missed = new RecentShare(200, 0.1);
    /** Clicks that did not count. Beyond this share, no correction is attempted. */
    final RecentShare tooLate = new RecentShare(200, 0.9);
    /**
     * Clicks without times that came long before their impression while most do not, so that nobody knows if they were
     * in time.
     */
    final RecentShare premature = new RecentShare(600, 0.1);
    /** Impressions that had the id of another. */
    final RecentShare reused = new RecentShare(1000, 0.05);

    /** Late clicks among those whose impression was dated behind the stream, by how far: that tells senders apart. */
    private final List<RecentShare> slowClocks = Stream.generate(() -> new RecentShare(32, 0.8))
            .limit(DelayStages.COUNT)
            .toList();

    long joined;
    long late;
    double estimatedLate;
    long dropped;

    /** Pending impressions that went with a model which an upload replaced. */
    long replaced;

    long undone;
    long droppedClicks;
    long repeats;
    long repeatedClicks;
    long expired;
    long downsampled;
    long futureTimes;
    long impressionsSinceClick;
    long vouchedEnd;
    long[] delays = new long[JoinStatus.DELAY_EDGES_SECONDS.size() + 1];

    private long clickedEnd;
    /** The guess rests on the clicks that have counted since it began, and the entry of the second. */
    private double priorRate = FIRST_RATE;

    private long guessClicks;
    private long guessFrom;

    /** Counts a click. A late one that was found in a sample stands for {@code weight}. */
    void count(boolean counts, long delay, double weight) {
        joined += counts ? 1 : 0;
        late += counts ? 0 : 1;
        estimatedLate += counts ? 0 : weight;
        List<Long> edges = JoinStatus.DELAY_EDGES_SECONDS;
        delays[(int) Impressions.firstWhere(0, edges.size(), bin -> delay <= 1000 * edges.get((int) bin))]++;
    }

    /**
     * Counts a click whose impression was dated behind the stream, and returns whether the sender's clock is slow. Then
     * nearly all its clicks seem late. If its impressions had only been delivered late, few would.
     *
     * @param bin how far behind, as one of the {@link DelayStages}
     */
    boolean isSlowClock(int bin, boolean late) {
        slowClocks.get(bin).add(late);
        return slowClocks.get(bin).isHigh();
    }

    /** Notes that an impression has had a click that counts. */
    void addClicked(long entry) {
        clickedEnd = Math.max(clickedEnd, entry + 1);
        guessFrom = guessClicks++ < 2 ? entry : guessClicks < GUESS_CLICKS / 2 ? Math.min(guessFrom, entry) : guessFrom;
        if (guessClicks == GUESS_CLICKS) {
            guessClicks /= 2;
            guessFrom = (guessFrom + clickedEnd) / 2;
        }
    }

    /** The entry after the newest impression that has had such a click, or was vouched for. */
    long clickedEnd() {
        return clickedEnd;
    }

    /**
     * The rate between the second click and the last, so that a silence stands out even if a stray click came in it.
     */
    double guessRate() {
        return guessClicks < 2
                ? priorRate
                : ((double) (guessClicks - 2) + priorRate * PRIOR_IMPRESSIONS)
                        / ((double) (clickedEnd - guessFrom) + PRIOR_IMPRESSIONS);
    }

    /** Takes an operator's word that the impressions so far have had all their clicks. */
    void vouchFor(long end) {
        clickedEnd = end;
        vouchedEnd = end;
        impressionsSinceClick = 0;
        shares().forEach(RecentShare::reset);
    }

    /** Starts the guess again, from a rate if that is not 0. */
    void guessAfresh(double rate) {
        priorRate = rate > 0 ? rate : priorRate;
        guessClicks = 0;
    }

    List<RecentShare> shares() {
        return Stream.concat(Stream.of(missed, tooLate, premature, reused), slowClocks.stream())
                .toList();
    }

    void write(StateSink out) {
        out.putLongs(new long[] {joined, late, dropped});
        out.putTimed(timed -> {
            timed.putLongs(new long[] {
                replaced,
                undone,
                droppedClicks,
                repeats,
                repeatedClicks,
                expired,
                downsampled,
                futureTimes,
                impressionsSinceClick,
                vouchedEnd,
                clickedEnd,
                guessClicks,
                guessFrom
            });
            timed.putLongs(delays);
            timed.putDoubles(new double[] {estimatedLate, priorRate});
            shares().forEach(share -> share.write(timed));
        });
    }

    void read(StateReader in) throws IOException {
        joined = in.getTotal();
        late = in.getTotal();
        dropped = in.getTotal();
        replaced = in.getTotal();
        undone = in.getTotal();
        droppedClicks = in.getTotal();
        repeats = in.getTotal();
        repeatedClicks = in.getTotal();
        expired = in.getTotal();
        downsampled = in.getTotal();
        futureTimes = in.getTotal();
        impressionsSinceClick = in.getTotal();
        vouchedEnd = in.getTotal();
        clickedEnd = in.getTotal();
        guessClicks = in.getTotal();
        guessFrom = in.getTotal();
        delays = in.getLongs(delays.length);
        estimatedLate = in.getSum();
        priorRate = in.getSum();
        for (RecentShare share : shares()) {
            share.read(in);
        }
    }
}
