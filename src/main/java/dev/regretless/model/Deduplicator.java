package dev.regretless.model;

import dev.regretless.feature.Hashes;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.KeyRing;
import java.io.IOException;
import java.time.Duration;

/** What has come before: the latest event ids, and the latest idempotency keys with a fingerprint of their rows. */
final class Deduplicator {
    private static final int REMEMBERED = 1_000_000;
    private static final long KEY_MILLIS = Duration.ofMinutes(15).toMillis();
    private static final int TIME = 0;
    private static final int FINGERPRINT = 1;
    private static final long ANY_ROWS = 0;

    private final KeyRing ids = new KeyRing(0, REMEMBERED);
    private final KeyRing keys = new KeyRing(2, REMEMBERED);

    /** Remembers an event id, and returns whether it is new. */
    boolean isNew(long id) {
        return id == 0 || (ids.find(id) < 0 && ids.add(id) >= 0);
    }

    /** Remembers a request's key, and returns whether it is new. Other rows under a known key are refused. */
    boolean isNew(Event.Rows rows, long time) {
        if (rows.idempotencyKey() == 0) {
            return true;
        }
        keys.removeThrough(time - KEY_MILLIS);
        long key = Hashes.pair(rows.idempotencyKey(), Hashes.of(rows.feed().name()));
        long fingerprint = rows.batch().fingerprint();
        long known = keys.find(key);
        if (known < 0) {
            long entry = keys.add(key);
            keys.set(entry, TIME, time);
            keys.set(entry, FINGERPRINT, fingerprint);
        } else if (keys.get(known, FINGERPRINT) != fingerprint && keys.get(known, FINGERPRINT) != ANY_ROWS) {
            throw new Refusal(Reason.CONFLICT, "this Idempotency-Key came with other rows in the last 15 minutes");
        }
        return known < 0;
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
}
