package dev.regretless.follow;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Tags;
import dev.regretless.input.UserText;
import dev.regretless.predict.RowSampler;
import dev.regretless.predict.ServingState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The fields in a follower's recent predictions that the model has never learned. They add nothing to a probability,
 * so a misspelt one lowers accuracy and fails no call. The service's audit of fields cannot see these predictions.
 */
final class UnknownFields implements RowSampler {
    private static final System.Logger LOG = System.getLogger(UnknownFields.class.getName());
    private static final int ALL_AT_FIRST = 100;
    private static final int ONE_IN = 16;
    private static final int SAMPLED_ROWS = 64;
    private static final int MAX_FIELDS = 20;
    private static final long FORGOTTEN_AFTER = Duration.ofMinutes(10).toNanos();

    private final String model;
    private final Map<Integer, Sighting> byField = new ConcurrentHashMap<>();

    /** Threads may miss each other's counts, which does no harm. */
    private int sampled;

    private record Sighting(String name, long at) {}

    UnknownFields(String model) {
        this.model = model;
    }

    @Override
    public boolean wants(long row) {
        return row < SAMPLED_ROWS
                && (sampled < ALL_AT_FIRST || ThreadLocalRandom.current().nextInt(ONE_IN) == 0);
    }

    @Override
    public void add(Features row, ServingState state, FeatureHasher hasher) {
        if (sampled < ALL_AT_FIRST) {
            sampled++;
        }
        for (int i = 0; i < row.size() && state.fieldNames().isComplete(); i++) {
            int field = Tags.field(row.tag(i));
            if (state.fieldNames().get(field) == null) {
                note(field, state, hasher);
            }
        }
    }

    private void note(int field, ServingState state, FeatureHasher hasher) {
        Sighting last = byField.get(field);
        if (last == null && names(state).size() >= MAX_FIELDS) {
            return;
        }
        String name = last == null
                ? requireNonNullElse(hasher.nameOf(field), state.fieldNames().describe(field))
                : last.name;
        if (byField.put(field, new Sighting(name, System.nanoTime())) == null) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Predictions have the field " + UserText.quote(name) + ", which the model " + model
                            + " has never learned. Check its spelling.");
        }
    }

    List<String> names(ServingState state) {
        long now = System.nanoTime();
        byField.entrySet()
                .removeIf(it -> now - it.getValue().at > FORGOTTEN_AFTER
                        || state.fieldNames().get(it.getKey()) != null);
        return byField.values().stream().map(Sighting::name).sorted().toList();
    }
}
