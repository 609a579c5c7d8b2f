package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.engine.SimulatedDisk.Fault;
import dev.regretless.error.Refusal;
import dev.regretless.join.Arrival;
import dev.regretless.join.RowLog;
import dev.regretless.model.Delivery;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.Model;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.ModelSettings;
import dev.regretless.replica.Retention;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * One seeded life of an engine on a {@link SimulatedDisk}, beside a plain run of the same events in memory. After a
 * request that failed, the engine must be as it was before or after that request. After any other, as after.
 */
final class CrashRun {
    private static final int STEPS = 40;
    private static final Map<?, ?> SETTINGS =
            Rows.document("{'learner':{'type':'ftrl'},'memory':'1MiB','clickWindow':'2s'}");
    private static final Map<String, Object> CHALLENGER = ModelSettings.parse(SETTINGS)
            .challengedBy(Map.of("learner", Map.of("type", "bayes")))
            .asChallenger();

    final SimulatedDisk disk;
    int crashes;

    private final SplittableRandom random;
    private final Engines.TestClock clock = new Engines.TestClock();
    private Engine engine;

    /** Every event since the model was created, or null while there is none. */
    private List<TimedEvent> events;

    private List<TimedEvent> ifApplied;
    private long snapshotted = -1;

    CrashRun(long seed, String ignoredSync) {
        this.random = new SplittableRandom(seed);
        this.disk = new SimulatedDisk(seed, ignoredSync);
    }

    CrashRun run() throws IOException {
        start();
        try {
            int action = 0;
            for (int step = 0; step < STEPS; step++) {
                Fault fault = random.nextInt(3) == 0 ? Fault.values()[1 + random.nextInt(3)] : Fault.NONE;
                disk.arm(fault, random.nextInt(1 << (1 + random.nextInt(5))));
                boolean done = attempt(action);
                // A client tries again at once, which is when unsynced leftovers can be mistaken for done work.
                action = !done && random.nextBoolean() ? action : random.nextInt(16);
                if (done) {
                    events = ifApplied;
                }
                if ((!done && fault != Fault.FULL) || random.nextInt(4) == 0) {
                    crash();
                }
                disk.arm(Fault.NONE, 0);
                compare();
            }
            return this;
        } finally {
            stop();
        }
    }

    private void start() {
        disk.arm(Fault.NONE, 0);
        engine = Engines.start(
                new SimulatedFiles(disk).root(),
                Engines.settings(
                        clock, new Retention(3, Duration.ofSeconds(6), Long.MAX_VALUE), Duration.ofMillis(200)));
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

    private boolean attempt(int action) {
        clock.advance(500);
        ifApplied = events;
        try {
            act(events == null ? -1 : action);
            return true;
        } catch (IOException | Refusal e) {
            return false;
        }
    }

    private void act(int action) throws IOException {
        int from = random.nextInt(300);
        switch (action) {
            case -1 -> {
                ifApplied = List.of();
                engine.create("m", SETTINGS);
                engine.model("m").model();
            }
            case 0 -> {
                ifApplied = null;
                snapshotted = -1;
                engine.delete("m");
            }
            case 1, 2, 3, 4 -> snapshotted = engine.model("m").snapshot().version();
            case 5 -> undo();
            case 6 -> {
                boolean add = plainRun(events).status().challengers().isEmpty();
                expect(add ? new Event.AddChallenger("c", CHALLENGER) : new Event.Promote("c"));
                assertThat(
                                add
                                        ? engine.model("m").addChallenger("c", CHALLENGER)
                                        : engine.model("m").promote("c"))
                        .isNotNull();
            }
            case 7, 8 ->
                engine.model("m").send(expect(Rows.event(Event.Feed.IMPRESSIONS, Rows.impressions(from, from + 20))));
            case 9 -> engine.model("m").send(expect(Rows.event(Event.Feed.CLICKS, Rows.clicks(0, from))));
            default ->
                engine.model("m")
                        .send(expect(
                                Rows.event(Event.Feed.EXAMPLES, Rows.examples(from, from + random.nextInt(1, 40)))));
        }
    }

    private void undo() throws IOException {
        long version = plainRun(events).status().version();
        var range = new EventRange(false, Math.max(0, version - random.nextInt(1, 40)), version);
        expect(new Event.Restore(Event.Cause.UNDO, "", "", 0, range));
        if (engine.model("m").restorer().undo(range, false).events() == 0) {
            ifApplied = events;
        }
    }

    private <E extends Event> E expect(E event) {
        ifApplied = Stream.concat(events.stream(), Stream.of(new TimedEvent(clock.millis(), event)))
                .toList();
        return event;
    }

    private static Model plainRun(List<TimedEvent> all) {
        List<EventRange> undone = all.stream()
                .flatMap(it -> it.event() instanceof Event.Restore undo ? Stream.of(undo.undone()) : Stream.empty())
                .toList();
        var model = new Model(ModelSettings.parse(SETTINGS));
        for (TimedEvent timed : all) {
            if (timed.event() instanceof Event.Restore) {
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
    private void compare() throws IOException {
        String found = "no model";
        for (LiveModel model : engine.models()) {
            model.follower().awaitSettled(Duration.ofMinutes(1));
            assertThat(model.health().failure()).isNull();
            await().pollInSameThread().pollDelay(Duration.ZERO).until(model.follower()::catchUp);
            found = state(model.model());
            if (snapshotted >= 0) {
                assertThat(model.snapshots())
                        .as("an acknowledged snapshot")
                        .anyMatch(kept -> kept.version() >= snapshotted);
            }
        }
        assertThat(found).isIn(state(events), state(ifApplied));
        events = found.equals(state(ifApplied)) ? ifApplied : events;
    }
}
