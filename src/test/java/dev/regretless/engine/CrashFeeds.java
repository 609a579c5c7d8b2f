package dev.regretless.engine;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.feature.Hashes;
import dev.regretless.model.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The impressions and clicks of a {@link CrashRun}. Their times are given always, never or batch by batch. */
final class CrashFeeds {
    /** All that can be pending must fit one event's quota. A backlog would be worked off by another thread's ticks. */
    private static final int BATCH = 28;

    private static final long CLICK_DELAY_MILLIS = 100;

    private final SplittableRandom random;
    private final double timedShare;
    private final List<Long> batchTimes = new ArrayList<>();
    private int clickedBatches;

    CrashFeeds(SplittableRandom random) {
        this.random = random;
        this.timedShare = random.nextInt(3) / 2.0;
    }

    /** New impressions. A few of the last batch come again, so the log holds rows that the cursor must pass over. */
    Event.Rows impressions(long now) {
        int first = BATCH * batchTimes.size();
        batchTimes.add(now - 2 * CLICK_DELAY_MILLIS);
        return event(Feed.IMPRESSIONS, first - random.nextInt(3), first + BATCH, 1, 0);
    }

    /** Clicks for the impressions since the last call, which include some that were never acknowledged. */
    Event.Rows clicks(double rate) {
        int first = BATCH * clickedBatches;
        clickedBatches = batchTimes.size();
        return event(Feed.CLICKS, first - 1, BATCH * clickedBatches, rate, CLICK_DELAY_MILLIS);
    }

    /** Takes the first of the ids, so that no batch is empty, and a share of the others. */
    private Event.Rows event(Feed feed, int from, int to, double share, long delay) {
        boolean timed = random.nextDouble() < timedShare;
        var batch = new ExampleBatch();
        for (int id = from; id < to; id++) {
            if (id == from || random.nextDouble() < share) {
                var row = new Example();
                row.setId(Hashes.pair(id, 0));
                if (feed == Feed.IMPRESSIONS) {
                    row.features().add(Hashes.pair(Math.floorMod(id, 37), 1), 8, 1);
                }
                if (timed && id >= 0) {
                    row.setTime(batchTimes.get(id / BATCH) + delay);
                }
                batch.add(row);
            }
        }
        return new Event.Rows(feed, 0, batch);
    }
}
