package dev.regretless.model;

import dev.regretless.feature.Hashes;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.join.Arrival;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.KeyRing;
import java.io.IOException;
import java.time.Duration;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * What has come before: the latest event ids, and the latest idempotency keys with a fingerprint of their rows.
 *
 * <p>Keys age by the {@link ModelClock}, which no pod's wrong clock can move ahead. That clock stands still while the
 * log is quiet, so a key may stay for longer than is promised. It then still stops a retry, but no longer other rows.
 */
final class Deduplicator {
    private static final int REMEMBERED = 1_000_000;
    private static final long KEY_MILLIS = Duration.ofMinutes(15).toMillis();
    private static final long MINUTE_MILLIS = 60_000;
    private static final int TIME = 0;
    private static final int FINGERPRINT = 1;
    private static final long ANY_ROWS = 0;

    private final KeyRing ids = new KeyRing(0, REMEMBERED);
    private final KeyRing keys = new KeyRing(2, REMEMBERED);

    /** For each minute of the model's clock in which keys came, the entry after its last. */
    private final TreeMap<Long, Long> endByMinute = new TreeMap<>();

    /** Remembers an event id, and returns whether it is new. */
    boolean isNew(long id) {
        return id == 0 || (ids.find(id) < 0 && ids.add(id) >= 0);
    }

    /** Remembers a request's key, and returns whether it is new. Other rows under a known key are refused. */
    boolean isNew(Event.Rows rows, Arrival arrival) {
        if (rows.idempotencyKey() == 0) {
            return true;
        }
        forgetKeysBefore((arrival.elapsed() - KEY_MILLIS) / MINUTE_MILLIS);
        long key = Hashes.pair(rows.idempotencyKey(), Hashes.of(rows.feed().name()));
        long fingerprint = rows.batch().fingerprint();
        // An old key that comes with other rows gets a second entry, which has its own age.
        long reused = Hashes.pair(key, fingerprint);
        long known = keys.find(key);
        if (keys.find(reused) >= 0 || (known >= 0 && keys.get(known, FINGERPRINT) == fingerprint)) {
            return false;
        } else if (known >= 0 && Math.abs(arrival.wallTime() - keys.get(known, TIME)) < KEY_MILLIS) {
            if (keys.get(known, FINGERPRINT) != ANY_ROWS) {
                throw new Refusal(Reason.CONFLICT, "this Idempotency-Key came with other rows in the last 15 minutes");
            }
            return false;
        }
        long entry = keys.add(known < 0 ? key : reused);
        keys.set(entry, TIME, arrival.wallTime());
        keys.set(entry, FINGERPRINT, fingerprint);
        endByMinute.put(arrival.elapsed() / MINUTE_MILLIS, keys.end());
        return true;
    }

    private void forgetKeysBefore(long minute) {
        while (!endByMinute.isEmpty() && endByMinute.firstKey() < minute) {
            for (long end = endByMinute.pollFirstEntry().getValue(); keys.size() > 0 && keys.first() < end; ) {
                keys.removeFirst();
            }
        }
    }

    /** For when rows are hashed in another way from now on, so that a true retry would have another fingerprint. */
    void forgetFingerprints() {
        for (long entry = keys.first(); entry < keys.end(); entry++) {
            keys.set(entry, FINGERPRINT, ANY_ROWS);
        }
    }

    long bytes() {
        return ids.bytes() + keys.bytes();
    }

    void write(StateSink out) {
        ids.write(out);
        keys.write(out);
    }

    void read(StateReader in) throws IOException {
        ids.read(in);
        keys.read(in);
    }

    void writeAges(StateSink out) {
        out.putTime(endByMinute.size());
        endByMinute.forEach((minute, end) -> LongStream.of(minute, end).forEach(out::putTime));
    }

    void readAges(StateReader in) throws IOException {
        for (int left = in.getCount(REMEMBERED); left > 0; left--) {
            endByMinute.put(in.getTotal(), in.getTotal());
        }
    }
}
