package dev.regretless.engine.restore;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.replica.Halts;
import dev.regretless.log.replica.Replica;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.log.replica.StreamSnapshots;
import dev.regretless.model.EventRange;
import dev.regretless.model.Model;
import dev.regretless.model.RecordSpan;
import dev.regretless.predict.ModelSettings;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Builds states of a model beside the live one, from its snapshots and its log. The caller holds off pruning. */
final class Rebuilds {
    /** A rebuild ends when it is this many records behind. The writer applies those itself. */
    private static final int CLOSE_ENOUGH = 16;

    private static final int MAX_CHASES = 8;
    private static final int MAX_FAILED_RECORDS = 16;

    private final Replica<?> replica;
    private final RestoreTarget target;
    private final StreamSnapshots snapshots;

    /** A state that has the records before {@code position}. */
    record Built(Model model, long position, RecordSpan failed) {}

    private interface Start {
        Rebuild without(EventRange range) throws IOException;
    }

    Rebuilds(Replica<?> replica, RestoreTarget target, StreamSnapshots snapshots) {
        this.replica = replica;
        this.target = target;
        this.snapshots = snapshots;
    }

    Model load(SnapshotId id, Consumer<ModelSettings> admit) throws IOException {
        return snapshots.load(id.name(), id.position(), in -> SnapshotFile.parse(in, admit));
    }

    /** The states from which a rebuild may start, oldest first. */
    List<SnapshotId> bases(RestoreHistory history) throws IOException {
        long logStart = replica.log().start();
        var bases = new ArrayList<>(snapshots.list());
        target.empty().ifPresent(model -> bases.add(0, SnapshotId.EMPTY));
        bases.removeIf(
                base -> base.logFrom() < logStart || base.position() > replica.position() || !history.isClean(base));
        return bases;
    }

    /** Rebuilds the model without a range, from the newest state that has seen none of it. */
    Rebuild without(EventRange range, RestoreHistory history) throws IOException {
        List<SnapshotId> bases = bases(history);
        for (int i = bases.size() - 1; i >= 0; i--) {
            SnapshotId base = bases.get(i);
            if (base.equals(SnapshotId.EMPTY)) {
                return run(range, left -> new Rebuild(target.empty().orElseThrow(), 0, history, left));
            } else if (range.startsAfter(base.version(), base.createdAt())) {
                return run(range, left -> new Rebuild(load(base, settings -> {}), base.position(), history, left));
            }
        }
        throw new Refusal(
                Reason.CONFLICT,
                "the range begins before the kept log, or before a rollback or upload; "
                        + (bases.isEmpty()
                                ? "nothing before the next snapshot can be undone"
                                : "the oldest possible point is afterVersion "
                                        + bases.get(0).version() + ", or from "
                                        + Instant.ofEpochMilli(bases.get(0).createdAt() + 1)));
    }

    /**
     * Returns a model that has learned nothing, with the feed as it would be now if no restore had replaced it since a
     * snapshot. Impressions that came after the snapshot and were undone stay out.
     */
    Built feedSince(SnapshotId id, RestoreHistory history, Consumer<ModelSettings> admit) throws IOException {
        RestoreHistory known = id.position() < history.floor() ? RestoreHistory.NONE : history;
        var numbered = new AtomicLong();
        Rebuild rebuild = run(EventRange.NONE, left -> {
            Model start = load(id, admit);
            numbered.set(start.impressionsReleased() + start.status().join().pending());
            return new Rebuild(start, id.position(), known, left);
        });
        replica.whilePaused(() -> {
            rebuild.model().takeDecisionsOf(target.model(), numbered.get());
            return true;
        });
        // This lets go of the rebuilt learners, for which the heap has no room beside those of the snapshot.
        var feed = new Model(rebuild.model().status().settings());
        feed.keepFeedOf(rebuild.model());
        return new Built(feed, rebuild.position(), rebuild.range().failed());
    }

    /**
     * A halted model's rebuild leaves out the record that could not be applied. The later ones may have been
     * acknowledged by another replica, or before a restart, so they go only as far as one of them fails too.
     */
    private Rebuild run(EventRange range, Start start) throws IOException {
        Halts.Halt halt = replica.halt();
        RecordSpan failed = halt == null ? RecordSpan.NONE : new RecordSpan(halt.position(), halt.position() + 1);
        for (int tries = 1; ; tries++) {
            Rebuild rebuild = start.without(range.without(failed));
            try {
                chase(rebuild);
                return rebuild;
            } catch (RuntimeException | StackOverflowError e) {
                if (e instanceof Refusal || halt == null || rebuild.position() < failed.to()) {
                    throw e;
                } else if (tries == MAX_FAILED_RECORDS) {
                    throw new Refusal(
                            Reason.CONFLICT,
                            "later records cannot be applied either, so undo further back, or roll back",
                            e);
                }
                failed = new RecordSpan(failed.from(), rebuild.position() + 1);
            }
        }
    }

    private void chase(Rebuild rebuild) throws IOException {
        int chases = 0;
        do {
            rebuild.advance(replica.log(), replica.readPosition());
        } while (++chases < MAX_CHASES && replica.readPosition() - rebuild.position() > CLOSE_ENOUGH);
    }
}
