package dev.regretless.engine;

import dev.regretless.state.BadStateException;
import dev.regretless.store.Log;
import dev.regretless.store.Logs;
import dev.regretless.store.SnapshotStore;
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
    public static boolean verify(Logs logs, SnapshotStore snapshots, Consumer<String> report) throws IOException {
        var verifier = new Verifier(logs, report);
        var catalog = new Catalog(() -> {});
        if (!verifier.check("catalog", new Shelf(snapshots, Catalog.STREAM), catalog)) {
            report.accept("  The service will not start. Move the directory aside, start afresh, and upload each "
                    + "model's newest snapshot.");
            return false;
        }
        for (Catalog.Entry entry : catalog.entries()) {
            var shelf = new Shelf(snapshots, entry.stream());
            var machine = new ModelMachine(entry, shelf, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
            if (verifier.check("model " + entry.name(), shelf, machine)) {
                report.accept("  version " + machine.version() + ", stateChecksum "
                        + machine.model().stateChecksum());
            } else {
                verifier.advise(shelf);
            }
        }
        return verifier.sound;
    }

    private boolean check(String what, Shelf shelf, Machine<?> machine) throws IOException {
        var faults = new ArrayList<String>();
        for (SnapshotId id : shelf.listAll()) {
            note(faults, () -> shelf.load(id.name(), id.position(), machine::parse));
        }
        for (Pin pin : shelf.pins()) {
            note(faults, () -> shelf.load(pin.name(), pin.position(), machine::parse));
        }
        note(faults, () -> readWholeLog(shelf.stream()));
        var journal = new Journal<>(logs, shelf, machine, FOR_EVER);
        try (journal) {
            journal.start();
            journal.awaitSettled(FOR_EVER);
        }
        String failure = journal.failure();
        sound &= failure == null && faults.isEmpty();
        report.accept(what + ": "
                + (failure != null
                        ? "cannot be recovered, because " + failure
                        : faults.isEmpty() ? "sound" : "recovers in full without what is damaged"));
        faults.stream().filter(fault -> !fault.equals(failure)).forEach(fault -> report.accept("  " + fault));
        return failure == null;
    }

    private void readWholeLog(String stream) throws IOException {
        try (Log log = logs.open(stream);
                Log.Reader records = log.read(log.start())) {
            while (records.lag() > 0) {
                records.next(Duration.ZERO);
            }
        }
    }

    private void advise(Shelf shelf) throws IOException {
        List<SnapshotId> left = shelf.list();
        if (left.isEmpty()) {
            report.accept("  No snapshot is sound. Put the files back from a backup, or delete the model.");
        } else {
            SnapshotId newest = left.get(left.size() - 1);
            report.accept("  To go back to version " + newest.version() + ": copy " + shelf.describe(newest.name())
                    + ", delete the model, and PUT the copy to its /state.");
        }
    }

    private static void note(List<String> faults, Chores.Chore check) throws IOException {
        try {
            check.run();
        } catch (BadStateException e) {
            faults.add(e.getMessage());
        }
    }
}
