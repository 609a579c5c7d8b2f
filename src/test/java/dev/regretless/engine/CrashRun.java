package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.engine.SimulatedDisk.Fault;
import dev.regretless.engine.restore.Upload;
import dev.regretless.feature.Feed;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.join.Arrival;
import dev.regretless.join.RowLog;
import dev.regretless.log.Log;
import dev.regretless.log.replica.Retention;
import dev.regretless.model.Delivery;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.ChallengerSettings;
import dev.regretless.predict.ModelSettings;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * One seeded life of an engine on a {@link SimulatedDisk}, beside a plain run of the same events in memory. After a
 * request that failed, the engine must be as it was before or after that request. After any other, as after.
 */
final class CrashRun {
    private static final int STEPS = 40;
    private static final int FEED_STEPS = 80;

    /** Between these steps, a life of feeds loses most of its clicks. */
    private static final int LOSS_FROM = 35;

    private static final int LOSS_UNTIL = 65;

    private enum Action {
        CREATE,
        DELETE,
        SNAPSHOT,
        UNDO,
        CHALLENGE,
        EXAMPLES,
        OLD_IMPRESSIONS,
        OLD_CLICKS,
        IMPRESSIONS,
        CLICKS,
        ACCEPT,
        DOWNLOAD,
        UPLOAD
    }

    private static final List<Action> MIXED = weighted(Map.of(
            Action.DELETE,
            1,
            Action.SNAPSHOT,
            4,
            Action.UNDO,
            1,
            Action.CHALLENGE,
            1,
            Action.OLD_IMPRESSIONS,
            2,
            Action.OLD_CLICKS,
            1,
            Action.EXAMPLES,
            6,
            Action.DOWNLOAD,
            1,
            Action.UPLOAD,
            1));
    private static final List<Action> FEEDS = weighted(Map.of(
            Action.SNAPSHOT,
            7,
            Action.UNDO,
            1,
            Action.IMPRESSIONS,
            16,
            Action.CLICKS,
            13,
            Action.ACCEPT,
            1,
            Action.DOWNLOAD,
            1,
            Action.UPLOAD,
            1));

    /** What a life may come upon. Together, the lives must come upon all of it. */
    enum Situation {
        RESTART_WITH_ROWS_IN_A_PRUNED_LOG,
        RESTART_WITH_A_HELD_RUN,
        RESTART_WITH_UPLOADED_ROWS,
        RUN_DROPPED,
        FAULT_ACCEPTED,
        UNDO_WITH_PENDING_IMPRESSIONS
    }

    /** A downloaded snapshot, and the events that led to it. */
    private record Backup(byte[] bytes, List<TimedEvent> events) {}

    private static final Map<?, ?> SETTINGS = Rows.document(
            "{'learner':{'type':'ftrl'},'priorRate':0.1,'memory':'1MiB','clickWindow':'2s','maxClickWait':'2s'}");
    private static final Map<String, Object> CHALLENGER = ChallengerSettings.parse(
                    Map.of("learner", Map.of("type", "bayes")), ModelSettings.parse(SETTINGS))
            .document();

    final SimulatedDisk disk;
    final Set<Situation> seen = EnumSet.noneOf(Situation.class);
    int crashes;

    private final SplittableRandom random;
    private final Engines.TestClock clock = new Engines.TestClock();
    private final boolean ofFeeds;
    private final CrashFeeds feeds;
    private final Retention retention;
    private Engine engine;
    private Backup backup;
    private int step;
    private int failedSyncsAtStart;

    /** Every event since the model was created, or null while there is none. */
    private List<TimedEvent> events;

    private List<TimedEvent> ifApplied;
    private long snapshotted = -1;

    CrashRun(long seed, String ignoredSync) {
        this.random = new SplittableRandom(seed);
        this.disk = new SimulatedDisk(seed, ignoredSync);
        this.ofFeeds = seed % 2 == 1;
        this.feeds = new CrashFeeds(random.split());
        // With the least retention, only the pending impressions keep their records from being pruned.
        this.retention = seed % 4 == 1 ? Retention.LEAST : new Retention(3, Duration.ofSeconds(6), Long.MAX_VALUE);
    }

    private static List<Action> weighted(Map<Action, Integer> weights) {
        return Stream.of(Action.values())
                .flatMap(action -> Collections.nCopies(weights.getOrDefault(action, 0), action).stream())
                .toList();
    }

    CrashRun run() throws IOException {
        start();
        try {
            List<Action> actions = ofFeeds ? FEEDS : MIXED;
            Action action = Action.CREATE;
            for (step = 0; step < (ofFeeds ? FEED_STEPS : STEPS); step++) {
                Fault fault = random.nextInt(3) == 0 ? Fault.values()[1 + random.nextInt(3)] : Fault.NONE;
                disk.arm(fault, random.nextInt(1 << (1 + random.nextInt(5))));
                boolean done = attempt(action, fault);
                // A client tries again at once, which is when unsynced leftovers can be mistaken for done work.
                action = !done && random.nextBoolean() ? action : actions.get(random.nextInt(actions.size()));
                if (done) {
                    events = ifApplied;
                }
                boolean restarts = (!done && fault != Fault.FULL) || random.nextInt(4) == 0;
                if (restarts) {
                    crash();
                }
                disk.arm(Fault.NONE, 0);
                compare(restarts);
            }
            return this;
        } finally {
            stop();
        }
    }

    private void start() {
        disk.arm(Fault.NONE, 0);
        failedSyncsAtStart = disk.failedSyncs();
        engine = Engines.start(
                new SimulatedFiles(disk).root(), Engines.settings(clock, retention, Duration.ofMillis(200)));
        engine.ready().join();
    }

    private void stop() throws IOException {
        disk.arm(Fault.STOP, 0);
        engine.close();
    }

    private void crash() throws IOException {
        stop();
        if (random.nextBoolean()) {
            disk.cutPower();
        }
        crashes++;
        start();
    }

    private boolean attempt(Action action, Fault fault) {
        clock.advance(500);
        ifApplied = events;
        try {
            act(events == null && (action != Action.UPLOAD || backup == null) ? Action.CREATE : action);
            return true;
        } catch (IOException e) {
            // A restore stands even if the snapshot after it fails. A failed sync there still stops the log.
            boolean stopped =
                    disk.failedSyncs() > failedSyncsAtStart && e.toString().contains("writes have stopped");
            assertThat(stopped || fault != Fault.NONE)
                    .as("%s failed with %s", action, e)
                    .isTrue();
            return false;
        } catch (Refusal e) {
            assertThat(e.reason())
                    .as(e.getMessage())
                    .isIn(Reason.UNAVAILABLE, action == Action.UNDO ? Reason.CONFLICT : Reason.UNAVAILABLE);
            return false;
        }
    }

    private void act(Action action) throws IOException {
        int from = random.nextInt(300);
        switch (action) {
            case CREATE -> {
                ifApplied = events == null ? List.of() : events;
                engine.create("m", SETTINGS);
                engine.model("m").model();
            }
            case DELETE -> {
                ifApplied = null;
                snapshotted = -1;
                engine.delete("m");
            }
            case SNAPSHOT -> snapshotted = engine.model("m").snapshots().take().version();
            case UNDO -> undo();
            case CHALLENGE -> {
                boolean add = plainRun(events).status().challengers().isEmpty();
                expect(add ? new Event.AddChallenger("c", CHALLENGER) : new Event.Promote("c"));
                assertThat(
                                add
                                        ? engine.model("m").steering().addChallenger("c", CHALLENGER, features -> {})
                                        : engine.model("m").steering().promote("c", null, features -> {}))
                        .isNotNull();
            }
            case EXAMPLES -> send(Rows.event(Feed.EXAMPLES, Rows.examples(from, from + random.nextInt(1, 40))));
            case OLD_IMPRESSIONS -> send(Rows.event(Feed.IMPRESSIONS, Rows.impressions(from, from + 20)));
            case OLD_CLICKS -> send(Rows.event(Feed.CLICKS, Rows.clicks(0, from)));
            case IMPRESSIONS -> send(feeds.impressions(clock.millis()));
            case CLICKS -> send(feeds.clicks(step >= LOSS_FROM && step < LOSS_UNTIL ? 0.05 : 0.8));
            case ACCEPT -> accept();
            case DOWNLOAD ->
                backup = new Backup(
                        Engines.download(
                                engine.model("m"), engine.model("m").snapshots().take()),
                        events);
            case UPLOAD -> upload();
        }
    }

    private void send(Event.Rows rows) {
        engine.model("m").send(expect(rows));
    }

    private void accept() {
        boolean faulty = engine.model("m").model().status().join().feeds().shortfall() > 0;
        expect(new Event.AcceptFeeds());
        engine.model("m").steering().acceptFeeds();
        note(Situation.FAULT_ACCEPTED, faulty);
    }

    /** The plain run's stand-in for an upload holds, in place of a count of restores, the version that it replaced. */
    private void upload() throws IOException {
        if (backup != null) {
            long replaced = events == null ? -1 : plainRun(events).status().version();
            ifApplied = followedBy(
                    backup.events(), new Event.Restore(Event.Cause.UPLOAD, "", "", replaced, EventRange.NONE));
            engine.upload("m", Upload.of(new ByteArrayInputStream(backup.bytes())));
        }
    }

    private void note(Situation situation, boolean holds) {
        if (holds) {
            seen.add(situation);
        }
    }

    private void undo() throws IOException {
        long version = plainRun(events).status().version();
        var range = new EventRange(false, Math.max(0, version - random.nextInt(1, 40)), version);
        expect(new Event.Restore(Event.Cause.UNDO, "", "", 0, range));
        if (engine.model("m").restorer().undo(range, false).events() == 0) {
            ifApplied = events;
        } else {
            note(
                    Situation.UNDO_WITH_PENDING_IMPRESSIONS,
                    engine.model("m").model().status().join().pending() > 0);
        }
    }

    private <E extends Event> E expect(E event) {
        ifApplied = followedBy(events, event);
        return event;
    }

    private List<TimedEvent> followedBy(List<TimedEvent> earlier, Event event) {
        return Stream.concat(earlier.stream(), Stream.of(new TimedEvent(clock.millis(), event)))
                .toList();
    }

    private static Model plainRun(List<TimedEvent> all) {
        List<EventRange> undone = all.stream()
                .flatMap(it -> it.event() instanceof Event.Restore undo && undo.cause() == Event.Cause.UNDO
                        ? Stream.of(undo.undone())
                        : Stream.empty())
                .toList();
        var model = new Model(ModelSettings.parse(SETTINGS));
        for (TimedEvent timed : all) {
            if (timed.event() instanceof Event.Restore upload && upload.cause() == Event.Cause.UPLOAD) {
                while (model.status().version() <= upload.restores()) {
                    model.takeOverFrom(model, Event.Cause.UPLOAD);
                }
            } else if (timed.event() instanceof Event.Restore) {
                model.takeOverFrom(model, Event.Cause.UNDO);
            } else {
                model.apply(timed, new Delivery(Arrival.NO_LOG, RowLog.NONE, undone, () -> {}));
            }
        }
        return model;
    }

    private static String state(List<TimedEvent> all) {
        return all == null ? "no model" : state(plainRun(all));
    }

    /** The checksum leaves out the wall clock, which may be all that an event of duplicates changes. */
    private static String state(Model model) {
        return model.stateChecksum() + " at " + model.status().time();
    }

    /** What has been seen once must stay, so it becomes the expectation. */
    private void compare(boolean restarted) throws IOException {
        String found = "no model";
        for (LiveModel model : engine.models()) {
            model.replica().awaitSettled(Duration.ofMinutes(1));
            assertThat(model.health().failure()).isNull();
            await().pollInSameThread().pollDelay(Duration.ZERO).until(model.replica()::catchUp);
            found = state(model.model());
            if (restarted) {
                assertWhole(model.replica().log());
            }
            noteSituations(model, restarted);
            if (snapshotted >= 0) {
                assertThat(model.snapshots().list())
                        .as("an acknowledged snapshot")
                        .anyMatch(kept -> kept.version() >= snapshotted);
            }
        }
        if (found.equals(state(ifApplied))) {
            events = ifApplied;
        } else {
            assertThat(found).as("step %d", step).isEqualTo(state(events));
        }
    }

    private void noteSituations(LiveModel model, boolean restarted) throws IOException {
        ModelStatus status = model.model().status();
        boolean rowsInLog = status.logFrom() != Long.MAX_VALUE;
        note(Situation.RUN_DROPPED, backup == null && status.join().withheld() > 0);
        if (restarted) {
            note(
                    Situation.RESTART_WITH_ROWS_IN_A_PRUNED_LOG,
                    rowsInLog && model.replica().log().start() > 0);
            note(
                    Situation.RESTART_WITH_UPLOADED_ROWS,
                    !rowsInLog && status.join().pending() > 0);
            note(
                    Situation.RESTART_WITH_A_HELD_RUN,
                    status.join().feeds().held() > 0 && status.join().feeds().shortfall() > 0);
        }
    }

    /** An undo may start from the oldest record that a log says that it has. */
    private static void assertWhole(Log log) throws IOException {
        try (Log.Reader records = log.read(log.start())) {
            while (records.lag() > 0) {
                assertThat(records.next(Duration.ZERO)).isNotEmpty();
            }
        }
    }
}
