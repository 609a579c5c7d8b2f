package dev.regretless.engine;

import dev.regretless.engine.restore.Restored;
import dev.regretless.engine.restore.UndoResult;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.input.Names;
import dev.regretless.input.Options;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.measure.Contest;
import dev.regretless.model.ChallengerStatus;
import dev.regretless.model.Event;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Receipt;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.ChallengerSettings;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** What an operator changes in a live model, short of replacing its state. Each change is one event in its log. */
public final class Steering {
    private final LiveModel live;
    private final EngineContext context;

    Steering(LiveModel live, EngineContext context) {
        this.live = live;
        this.context = context;
    }

    /** Says that a fall in clicks is real, so that what is held is learned and learning goes on. */
    public Receipt acceptFeeds() {
        return live.submit(new Event.AcceptFeeds());
    }

    /** Says which clicked impressions every child has; see {@link dev.regretless.join.ClickedRows#passedThrough}. */
    public void handedOver(long through) {
        live.submit(new Event.HandedOver(through));
    }

    public Receipt reconfigure(Map<?, ?> patch) {

        synchronized (context.budget()) {
            ModelStatus status = live.model().status();
            long growth = status.settings().patched(patch).memoryBytes()
                    - status.settings().memoryBytes();
            context.budget().admitCaps(growth * (1 + status.challengers().size()));
            var event = new Event.Reconfigure(status.settings().resolvePatch(patch));
            TimedEvent.checkStorableAt(context.formatLevel().get(), event.patch());
            return live.submit(event);
        }
    }

    /** Stops learning or resumes it. A frozen model still predicts and measures its loss. */
    public Receipt freeze(boolean frozen) {
        return live.submit(new Event.Freeze(frozen));
    }

    /**
     * Learns what came during the latest freeze, and ends it if it goes on. It returns nothing if that has been done.
     */
    public Optional<UndoResult> unfreezeAndLearn() throws IOException {
        boolean frozen = live.currentStatus().frozen();
        OptionalLong before = live.monitor().versionBeforeFreeze();
        return frozen || before.isPresent() ? Optional.of(live.restorer().thaw(before.orElse(0))) : Optional.empty();
    }

    public Receipt addChallenger(String name, Map<?, ?> settings) {

        synchronized (context.budget()) {
            ModelStatus status = live.model().status();
            var event = new Event.AddChallenger(
                    Names.checked(name),
                    ChallengerSettings.parse(settings, status.settings()).loggedDocument(status.settings()));
            TimedEvent.checkStorableAt(context.formatLevel().get(), event.settings());
            if (status.challenger(name).isEmpty()) {
                context.budget().admitCaps(status.settings().memoryBytes());
            }
            return live.submit(event);
        }
    }

    public Receipt removeChallenger(String name) {
        return live.submit(new Event.RemoveChallenger(Names.checked(name)));
    }

    /**
     * Makes a challenger the serving learner, after taking a snapshot to which the promotion can be rolled back.
     *
     * @param onlyIfBetter whether it is refused unless that is the challenger's verdict
     * @param check may refuse the challenger's features
     */
    public Restored promote(String name, boolean onlyIfBetter, Consumer<FeatureSettings> check) throws IOException {
        ChallengerStatus challenger = live.currentStatus().requireChallenger(Names.checked(name));
        TimedEvent.checkStorableAt(context.formatLevel().get(), Event.Promote.class);
        if (onlyIfBetter) {
            requireBetter(challenger);
        }
        check.accept(challenger.chosen().settings().features());
        SnapshotId before = live.snapshots().keep();
        return new Restored(live.submit(new Event.Promote(name)).version(), before);
    }

    private static void requireBetter(ChallengerStatus challenger) {
        Contest.Verdict verdict = challenger.standing().verdict();
        if (challenger.refusedRows() > 0) {
            throw new Refusal(
                    Reason.CONFLICT,
                    "the kinds or crosses of challenger " + challenger.name() + " would have refused "
                            + challenger.refusedRows() + " rows, with the requests that had them");
        } else if (verdict != Contest.Verdict.BETTER) {
            throw new Refusal(
                    Reason.CONFLICT,
                    "the verdict on challenger " + challenger.name() + " is " + Options.spelling(verdict)
                            + ", not better");
        }
    }
}
