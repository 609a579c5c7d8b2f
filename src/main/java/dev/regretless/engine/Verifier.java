package dev.regretless.engine;

import dev.regretless.log.Log;
import dev.regretless.log.Logs;
import dev.regretless.log.SnapshotStore;
import dev.regretless.log.replica.Halts;
import dev.regretless.log.replica.Replica;
import dev.regretless.log.replica.RestoreSnapshotId;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.log.replica.StateMachine;
import dev.regretless.log.replica.StreamSnapshots;
import dev.regretless.model.CatalogEntry;
import dev.regretless.state.BadStateException;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Checks stored models without serving them, by recovering each as a start would. It writes nothing. */
public final class Verifier {
    private static final Duration FOR_EVER = Duration.ofDays(1);

    private final Logs logs;

    private final Consumer<String> report;
    private boolean sound = true;

    private Verifier(Logs logs, Consumer<String> report) {
        this.logs = logs;
        this.report = report;
    }

    /** Reports line by line, and returns whether nothing is damaged. */
    public static boolean verify(Logs logs, SnapshotStore store, Consumer<String> report) throws IOException {
        var verifier = new Verifier(logs, report);
        var catalog = new Catalog(() -> {});
        if (!verifier.check("catalog", new StreamSnapshots(store, Catalog.STREAM), catalog)) {
            report.accept("  The service will not start. Move the directory aside, start afresh, and upload each "
                    + "model's newest snapshot.");
            return false;
        }
        for (CatalogEntry entry : catalog.entries()) {
            var snapshots = new StreamSnapshots(store, entry.stream());
            var machine = new ModelMachine(
                    entry, snapshots, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC), Duration.ZERO, bytes -> false);
            if (verifier.check("model " + entry.name(), snapshots, machine)) {
                report.accept("  version " + machine.version() + ", stateChecksum "
                        + machine.model().stateChecksum());
            } else {
                verifier.advise(snapshots);
            }
        }
        return verifier.sound;
    }

    private boolean check(String what, StreamSnapshots snapshots, StateMachine<?> machine) throws IOException {
        var faults = new ArrayList<String>();
        for (SnapshotId id : snapshots.listAll()) {
            note(faults, () -> snapshots.load(id.name(), id.position(), machine::parse));
        }
        for (RestoreSnapshotId pin : snapshots.restoreSnapshots()) {
            note(faults, () -> snapshots.load(pin.name(), pin.position(), machine::parse));
        }
        note(faults, () -> readLog(snapshots.stream(), 0));
        var replica = new Replica<>(logs, snapshots, machine, FOR_EVER);
        try (replica) {
            replica.start();
            replica.awaitSettled(FOR_EVER);
        }
        // A start would succeed with damage among the rows of pending impressions, and fail when those are due.
        var pendingFaults = new ArrayList<String>();
        if (replica.failure() == null && machine.logFrom() != Long.MAX_VALUE) {
            note(pendingFaults, () -> readLog(snapshots.stream(), machine.logFrom()));
        }
        Halts.Halt halt = replica.halt();
        if (halt != null) {
            pendingFaults.add(
                    "record " + halt.position() + " fails with " + halt.cause() + ", until an undo takes it out");
        }
        String failure = pendingFaults.isEmpty() ? replica.failure() : pendingFaults.get(0);
        sound &= failure == null && faults.isEmpty();
        report.accept(what + ": "
                + (failure != null
                        ? "cannot be recovered, because " + failure
                        : faults.isEmpty() ? "sound" : "recovers in full without what is damaged"));
        faults.stream().filter(fault -> !fault.equals(failure)).forEach(fault -> report.accept("  " + fault));
        return failure == null;
    }

    /** Reads a log to its end, from a position or else from the first record that is kept. */
    private void readLog(String stream, long from) throws IOException {
        try (Log log = logs.open(stream);
                Log.Reader records = log.read(Math.max(from, log.start()))) {
            while (records.lag() > 0) {
                records.next(Duration.ZERO);
            }
        }
    }

    private void advise(StreamSnapshots snapshots) throws IOException {
        List<SnapshotId> left = snapshots.list();
        if (left.isEmpty()) {
            report.accept("  No snapshot is sound. Put the files back from a backup, or delete the model.");
        } else {
            SnapshotId newest = left.get(left.size() - 1);
            report.accept("  To go back to version " + newest.version() + ": copy " + snapshots.describe(newest.name())
                    + ", delete the model, and PUT the copy to its /state."
                    + (newest.logFrom() < newest.position() ? " Its pending impressions will be dropped." : ""));
        }
    }

    private static void note(List<String> faults, BackgroundTasks.Task check) throws IOException {
        try {
            check.run();
        } catch (BadStateException e) {
            faults.add(e.getMessage());
        }
    }
}
