package dev.regretless.measure.field;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Features;
import dev.regretless.feature.Tags;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.RowSampler;
import dev.regretless.predict.ServingState;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a sample of the rows that this process has been asked to score. It belongs to the process, since
 * predictions are in no log. A prediction never waits for it: a sample is skipped while another is being taken.
 */
public final class AskedFields implements RowSampler {
    private static final int ONE_IN = 8;

    /** Of a request with many rows, only the first are sampled, so that a large file is scored no slower. */
    private static final int SAMPLED_ROWS = 1024;

    private static final int MAX_NAMES = 4096;
    private static final long FORGOTTEN_AFTER = Duration.ofHours(1).toNanos();

    private final ReentrantLock lock = new ReentrantLock();
    private final FieldProfile profile = new FieldProfile();
    private final Map<Integer, String> names = new HashMap<>();
    private @Nullable FeatureSettings settings;
    private long sampledAt;

    /** The sampled rows' fields, with the names that they came under. */
    public record Asked(FieldProfile.Sample sample, Map<Integer, String> names) {}

    @Override
    public boolean wants(long row) {
        return row < SAMPLED_ROWS
                && (profile.isYoung() || ThreadLocalRandom.current().nextInt(ONE_IN) == 0);
    }

    @Override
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
                names.keySet().retainAll(profile.sample().fields().keySet());
            }
            for (int i = 0; i < Math.min(row.size(), MAX_NAMES / 4); i++) {
                names.computeIfAbsent(Tags.field(row.tag(i)), hasher::nameOf);
            }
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
