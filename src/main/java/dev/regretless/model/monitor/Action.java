package dev.regretless.model.monitor;

import dev.regretless.input.Options;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.TimedEvent;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/**
 * Something that an operator did to a model.
 *
 * @param time in epoch milliseconds
 * @param version the one that it gave the model
 * @param detail the settings that were changed, the challenger, the version rolled back to, or the range; else empty
 */
public record Action(long time, long version, String action, String detail) {
    /** Describes an event that has changed a model, unless it was rows. A restore needs the version that it brought. */
    static Optional<Action> of(TimedEvent timed, long version, long restoredVersion) {
        Event event = timed.event();
        String name;
        String detail = "";
        if (event instanceof Event.Reconfigure change) {
            name = "reconfigure";
            detail = String.join(", ", change.patch().keySet());
        } else if (event instanceof Event.Freeze freeze) {
            name = freeze.frozen() ? "freeze" : "unfreeze";
        } else if (event instanceof Event.AddChallenger add) {
            name = "add-challenger";
            detail = add.name();
        } else if (event instanceof Event.RemoveChallenger remove) {
            name = "remove-challenger";
            detail = remove.name();
        } else if (event instanceof Event.Promote promote) {
            name = "promote";
            detail = promote.name();
        } else if (event instanceof Event.AcceptFeeds) {
            name = "accept-feeds";
        } else if (event instanceof Event.Restore restore && restore.undone().thaws()) {
            name = "unfreeze";
            detail = "learning what came after version " + restore.undone().after();
        } else if (event instanceof Event.Restore restore) {
            name = Options.spelling(restore.cause() == Event.Cause.TAKE_BACK ? Event.Cause.ROLLBACK : restore.cause());
            detail = switch (restore.cause()) {
                case UNDO -> describe(restore.undone());
                case ROLLBACK, TAKE_BACK -> "to version " + restoredVersion;
                case UPLOAD, UPLOAD_LEARNER, RAISE -> "";
            };
        } else {
            return Optional.empty();
        }
        return Optional.of(new Action(timed.time(), version, name, detail));
    }

    private static String describe(EventRange range) {
        if (range.after() == range.through()) {
            return "the record that could not be applied";
        }
        return range.byTime()
                ? Instant.ofEpochMilli(range.after() + 1) + " to " + Instant.ofEpochMilli(range.through())
                : (range.upload() == 0 ? "" : "a file among the ") + "versions " + (range.after() + 1) + " to "
                        + range.through();
    }

    void write(StateSink out) {
        out.putLong(time);
        out.putLong(version);
        out.putString(action);
        out.putString(detail);
    }

    static Action read(StateReader in) throws IOException {
        return new Action(in.getLong(), in.getLong(), in.getString(), in.getString());
    }
}
