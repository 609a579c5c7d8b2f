package dev.regretless.engine;

import dev.regretless.engine.restore.Restored;
import dev.regretless.engine.restore.UndoResult;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.input.Names;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.model.ChallengerStatus;
import dev.regretless.model.Event;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Receipt;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.ChallengerSettings;
import dev.regretless.state.Documents;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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

    /**
     * Adds a challenger, or changes its share. For one that exists, the share may be given alone.
     *
     * @param check may refuse the features of one that is to serve
     */
    public Receipt addChallenger(String name, Map<?, ?> settings, Consumer<FeatureSettings> check) {
        synchronized (context.budget()) {
            ModelStatus status = live.model().status();
            Map<?, ?> given = status.challenger(Names.checked(name))
                    .filter(known -> settings.keySet().equals(Set.of("share")))
                    .<Map<?, ?>>map(known -> Documents.merge(known.chosen().document(), settings))
                    .orElse(settings);
            var chosen = ChallengerSettings.parse(given, status.settings());
            if (chosen.share() > 0) {
                live.model().servingState().arms().split().with(name, chosen.share());
                check.accept(chosen.settings().features());
            }
            var event = new Event.AddChallenger(name, chosen.loggedDocument(status.settings()));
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
     * @param required what must be beyond doubt, if anything
     * @param check may refuse the challenger's features
     */
    public Restored promote(String name, @Nullable Requirement required, Consumer<FeatureSettings> check)
            throws IOException {
        ModelStatus status = live.currentStatus();
        ChallengerStatus challenger = status.requireChallenger(Names.checked(name));
        TimedEvent.checkStorableAt(context.formatLevel().get(), Event.Promote.class);
        if (required != null) {
            required.check(challenger, status);
        }
        check.accept(challenger.chosen().settings().features());
        SnapshotId before = live.snapshots().keep();
        return new Restored(live.submit(new Event.Promote(name)).version(), before);
    }
}
