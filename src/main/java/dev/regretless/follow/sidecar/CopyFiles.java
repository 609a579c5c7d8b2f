package dev.regretless.follow.sidecar;

import static java.util.Objects.requireNonNull;

import dev.regretless.follow.Copies;
import dev.regretless.follow.Cursor;
import dev.regretless.follow.FaultLog;
import dev.regretless.follow.ModelCopy;
import dev.regretless.input.Names;
import dev.regretless.log.SnapshotStore;
import dev.regretless.threads.CooperativeYield;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps the last copy of each model on disk, in the form in which a full copy is sent. A file's name is the time at
 * which its state was known to be current. For one thread.
 */
final class CopyFiles {
    private static final System.Logger LOG = System.getLogger(CopyFiles.class.getName());

    /** A copy that changes is saved as often as this rate of writing allows, within the two bounds below. */
    private static final double BYTES_A_SECOND = 256 << 10;

    private static final Duration SOONEST = Duration.ofSeconds(2);
    private static final Duration LATEST = Duration.ofMinutes(10);

    private final SnapshotStore store;
    private final Map<String, Saved> saved = new HashMap<>();

    private record Saved(Cursor cursor, long copies, long at) {}

    CopyFiles(SnapshotStore store) {
        this.store = store;
    }

    /** Returns the copies that can be read. Any other is logged and passed over, and comes anew from the service. */
    List<ModelCopy> load(Copies all) throws IOException {
        var copies = new ArrayList<ModelCopy>();
        for (String model : store.streams().stream().filter(Names::isValid).toList()) {
            Optional<String> file = store.list(model).stream()
                    .filter(name -> name.matches("\\d{13}"))
                    .max(Comparator.naturalOrder());
            if (file.isPresent()) {
                load(new ModelCopy(model, all), file.get()).ifPresent(copies::add);
            }
        }
        return copies;
    }

    private Optional<ModelCopy> load(ModelCopy copy, String file) {
        String model = copy.name();
        var age = Duration.ofMillis(Math.max(0, System.currentTimeMillis() - Long.parseLong(file)));
        try (InputStream bytes = store.open(model, file)) {
            copy.take(bytes, System.nanoTime() - age.toNanos());
            saved.put(
                    model,
                    new Saved(requireNonNull(copy.cursor()), copy.status().copies(), System.nanoTime()));
            return Optional.of(copy);
        } catch (IOException e) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    store.describe(model, file) + " is not used, because " + FaultLog.describe(e));
            return Optional.empty();
        }
    }

    /** Saves a copy if that is due. A new full copy always is, so that a restart cannot bring back what was undone. */
    void save(ModelCopy copy, boolean anyChangeIsDue) throws IOException {
        Cursor cursor = copy.cursor();
        ModelCopy.Status status = copy.status();
        Saved last = saved.get(copy.name());
        if (cursor != null
                && (last == null || last.copies != status.copies() || isDue(last, cursor, status, anyChangeIsDue))) {
            write(copy, status.staleness());
            saved.put(copy.name(), new Saved(cursor, status.copies(), System.nanoTime()));
        }
    }

    private static boolean isDue(Saved last, Cursor cursor, ModelCopy.Status status, boolean anyChangeIsDue) {
        Duration since = Duration.ofNanos(System.nanoTime() - last.at);
        boolean affordable = since.compareTo(SOONEST) > 0
                && (double) since.toSeconds() * BYTES_A_SECOND >= (double) status.memoryBytes();
        // An unchanged copy is saved too, so that its file does not overstate its age by much.
        return since.compareTo(LATEST) > 0 || (!last.cursor.equals(cursor) && (affordable || anyChangeIsDue));
    }

    private void write(ModelCopy copy, Duration staleness) throws IOException {
        long currentAt = System.nanoTime() - staleness.toNanos();
        String name = String.format(Locale.ROOT, "%013d", System.currentTimeMillis() - staleness.toMillis());
        Path staged = store.stage();
        try {
            try (OutputStream out = Files.newOutputStream(staged)) {
                copy.feed().writeCopy(currentAt, () -> CooperativeYield.yieldingStream(out));
            }
            store.commit(copy.name(), name, staged);
        } finally {
            Files.deleteIfExists(staged);
        }
        for (String other : store.list(copy.name())) {
            if (!other.equals(name)) {
                store.delete(copy.name(), other);
            }
        }
    }

    /** Deletes the files of all models but these. */
    void keepOnly(Set<String> models) throws IOException {
        saved.keySet().retainAll(models);
        for (String model : store.streams()) {
            if (Names.isValid(model) && !models.contains(model)) {
                store.deleteStream(model);
            }
        }
    }
}
