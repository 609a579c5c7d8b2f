package dev.regretless.model;

import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.ValueNames;
import dev.regretless.source.SourceStep;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Something that changes a model. Events are checked before they reach the log, so any of them can be applied. */
public sealed interface Event {

    /**
     * One request's rows, with the hash of its {@code Idempotency-Key} or 0.
     *
     * @param names those of its fields' names that the model lacked when it was sent
     * @param values the same for the values of the fields in {@code segments}
     * @param step what took them from a source or from the parent, or null if they came in a request
     */
    record Rows(
            Feed feed,
            long idempotencyKey,
            ExampleBatch batch,
            FieldNames names,
            ValueNames values,
            @Nullable SourceStep step)
            implements Event {
        public Rows(Feed feed, long idempotencyKey, ExampleBatch batch, FieldNames names, ValueNames values) {
            this(feed, idempotencyKey, batch, names, values, null);
        }

        public Rows(Feed feed, long idempotencyKey, ExampleBatch batch) {
            this(feed, idempotencyKey, batch, FieldNames.NONE, ValueNames.NONE);
        }

        /** No rows, for a step that takes none. */
        public static Rows none(Feed feed) {
            return new Rows(feed, 0, new ExampleBatch(0));
        }

        public Rows takenBy(SourceStep taken) {
            return new Rows(feed, idempotencyKey, batch, names, values, taken);
        }

        /** Whether it has names or a step beside the batch. */
        boolean hasExtras() {
            return names.size() > 0 || !values.byKey().isEmpty() || step != null;
        }
    }

    /** Time has passed, and the log was open. */
    record Tick() implements Event {}

    /** Changes the settings that may change. */
    record Reconfigure(Map<String, Object> patch) implements Event {}

    /** Stops learning, or resumes it. */
    record Freeze(boolean frozen) implements Event {}

    /** Starts a learner that serves nothing. */
    record AddChallenger(String name, Map<String, Object> settings) implements Event {}

    /** Drops a challenger. */
    record RemoveChallenger(String name) implements Event {}

    /** Makes a challenger the serving learner. */
    record Promote(String name) implements Event {}

    /** An operator says that a fall in clicks is real. */
    record AcceptFeeds() implements Event {}

    /** Every child has the clicked impressions before a number; see {@link dev.regretless.join.ClickedRows}. */
    record HandedOver(long through) implements Event {}

    /** Why a state is replaced. */
    enum Cause {
        ROLLBACK,
        UPLOAD,
        UNDO,
        /**
         * A rollback to before another restore. That one changed the pending impressions or the feed's settings, so
         * those are rebuilt from the log.
         */
        TAKE_BACK,
        /** An upload of which only the learner and its feature settings are taken. */
        UPLOAD_LEARNER,
        /**
         * The format level is raised. Until then each pod has migrated the model by itself, so their weights may
         * differ. This is an undo of nothing, which gives them all the state of one pod. It does not count as a
         * version.
         */
        RAISE;

        /** Whether the stored state was built from this log, and has yet to apply its latest records. */
        public boolean isRebuilt() {
            return this == UNDO || this == TAKE_BACK || this == RAISE;
        }
    }

    /**
     * Replace the state with a stored one. The engine applies this, since it takes storage.
     *
     * @param checksum the stored state's checksum, or empty if only the checksums of its file are to be checked
     * @param restores how many restores came before; if another has got in between, this one is void
     * @param undone what an undo left out, or {@link EventRange#NONE}
     * @param withIds whether a rollback takes back the remembered event ids too
     * @param settings a patch for the model that an upload leaves
     */
    record Restore(
            Cause cause,
            String snapshot,
            String checksum,
            long restores,
            EventRange undone,
            boolean withIds,
            Map<String, Object> settings)
            implements Event {
        public Restore(Cause cause, String snapshot, String checksum, long restores, EventRange undone) {
            this(cause, snapshot, checksum, restores, undone, false, Map.of());
        }
    }
}
