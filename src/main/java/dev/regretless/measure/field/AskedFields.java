package dev.regretless.measure.field;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Features;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.Tags;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.ServingState;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a sample of the rows that this process has been asked to score. It belongs to the process, since
 * predictions are in no log. A prediction never waits for it: a sample is skipped while another is being taken.
 */
public final class AskedFields {
    private static final int MAX_UNKNOWN = 20;
    private static final long UNKNOWN_FOR = Duration.ofMinutes(10).toNanos();
    private static final int MAX_NAMES = 4096;
    private static final long FORGOTTEN_AFTER = Duration.ofHours(1).toNanos();

    private final ReentrantLock lock = new ReentrantLock();
    private final FieldProfile profile = new FieldProfile();
    private final Map<Integer, String> names = new HashMap<>();

    /** When each field that the model has never learned was last asked about. */
    private final Map<Integer, Long> unknown = new HashMap<>();

    private final int oneIn;
    private final int rowsARequest;
    private final Consumer<String> onUnknown;
    private @Nullable FeatureSettings settings;
    private long sampledAt;

    /** The sampled rows' fields, with the names that they came under. */
    public record Asked(FieldProfile.Sample sample, Map<Integer, String> names) {}

    private AskedFields(int oneIn, int rowsARequest, Consumer<String> onUnknown) {
        this.oneIn = oneIn;
        this.rowsARequest = rowsARequest;
        this.onUnknown = onUnknown;
    }

    public static AskedFields ofService() {
        return new AskedFields(8, 1024, name -> {});
    }

    /**
     * A follower may run in an ad server's own process, so it samples less. It has no examples to compare with, and
     * reports each field that the model has never learned when it first comes.
     */
    public static AskedFields ofFollower(Consumer<String> onUnknown) {
        return new AskedFields(16, 64, onUnknown);
    }

    /**
     * Draws whether a request's row, which is counted from 0, is to be {@linkplain #add added}. Only a request's first
     * rows can be, so that a large file is scored no slower.
     */
    public boolean wants(long row) {
        return row < rowsARequest
                && (profile.isYoung() || ThreadLocalRandom.current().nextInt(oneIn) == 0);
    }

    /** Adds a row as {@code hasher} has just read it, before any cross. */
    public void add(Features row, ServingState state, FeatureHasher hasher) {
        Predictor predictor = state.predictor();
        if (!lock.tryLock()) {
            return;
        }
        try {
            forgetIfStale(predictor.settings().features());
            sampledAt = System.nanoTime();
            profile.add(row, predictor.knows(row));
            if (names.size() > MAX_NAMES) {
                Set<Integer> sampled = profile.sample().fields().keySet();
                names.keySet().removeIf(field -> !sampled.contains(field) && !unknown.containsKey(field));
            }
            for (int i = 0; i < Math.min(row.size(), MAX_NAMES / 4); i++) {
                int field = Tags.field(row.tag(i));
                names.computeIfAbsent(field, hasher::nameOf);
                if (state.fieldNames().isComplete() && state.fieldNames().get(field) == null) {
                    noteUnknown(field, state.fieldNames());
                }
            }
        } finally {
            lock.unlock();
        }
    }

    private void noteUnknown(int field, FieldNames learned) {
        forgetUnknown(learned);
        if ((unknown.containsKey(field) || unknown.size() < MAX_UNKNOWN) && unknown.put(field, sampledAt) == null) {
            onUnknown.accept(names.getOrDefault(field, learned.describe(field)));
        }
    }

    private void forgetUnknown(FieldNames learned) {
        long now = System.nanoTime();
        unknown.entrySet().removeIf(it -> now - it.getValue() > UNKNOWN_FOR || learned.get(it.getKey()) != null);
    }

    /** Returns the fields of recent predictions that the model has never learned. They add nothing to a probability. */
    public List<String> unknown(FieldNames learned) {
        lock.lock();
        try {
            forgetUnknown(learned);
            return unknown.keySet().stream()
                    .map(field -> names.getOrDefault(field, learned.describe(field)))
                    .sorted()
                    .toList();
        } finally {
            lock.unlock();
        }
    }

    /** Returns the sample, which is empty if it is old or was read with other kinds than the model has now. */
    public Asked read(FeatureSettings current) {
        lock.lock();
        try {
            forgetIfStale(current);
            return new Asked(profile.sample(), Map.copyOf(names));
        } finally {
            lock.unlock();
        }
    }

    private void forgetIfStale(FeatureSettings current) {
        if (settings == null
                || !settings.fields().equals(current.fields())
                || System.nanoTime() - sampledAt > FORGOTTEN_AFTER) {
            profile.clear();
        }
        settings = current;
    }
}
