package dev.regretless.engine.restore;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.FeatureSettings;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import dev.regretless.model.Model;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.BadStateException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot on its way in, with what its sender has said of it.
 *
 * @param only how much of it a model that exists is to take, or null for what suits the snapshot
 * @param negativeSampleRate that of the live feed, or null
 * @param check may refuse the snapshot's features for a model that exists
 */
public record Upload(
        InputStream bytes,
        @Nullable Extent only,
        @Nullable Double negativeSampleRate,
        Consumer<FeatureSettings> check) {
    /** How much of a snapshot is taken. */
    public enum Extent {
        LEARNER,
        ALL
    }

    /**
     * A snapshot that has been read.
     *
     * @param settings a patch for the model that results
     */
    public record Loaded(Model model, boolean learnerOnly, Map<String, Object> settings) {}

    /** Sees a snapshot's settings, and may refuse, before anything large is allocated. */
    public interface Admission {
        void admit(ModelSettings settings, boolean learnerOnly);
    }

    /** An upload of which nothing has been said. */
    public static Upload of(InputStream bytes) {
        return new Upload(bytes, null, null, features -> {});
    }

    /** Reads it, for a model that exists or for a new one. */
    public Loaded load(boolean exists, Admission admission, CopyBudget budget) throws IOException {
        var seen = new AtomicReference<SnapshotFile.Head>();
        try {
            Model model = SnapshotFile.read(
                    bytes,
                    head -> {
                        seen.set(head);
                        settingsFor(head, exists);
                        admission.admit(head.settings(), isLearnerOnly(head, exists));
                    },
                    budget.roomForCopy());
            budget.reserveCopy(model.status().memoryBytes());
            SnapshotFile.Head head = requireNonNull(seen.get());
            return new Loaded(model, isLearnerOnly(head, exists), settingsFor(head, exists));
        } catch (BadStateException e) {
            throw new InvalidInputException("the snapshot cannot be used: " + e.getMessage());
        }
    }

    private boolean isLearnerOnly(SnapshotFile.Head head, boolean exists) {
        return only == null ? exists && head.fromReplay() : only == Extent.LEARNER;
    }

    /** How a training file was sampled is no guide to the live feed, and a wrong rate multiplies every price. */
    private Map<String, Object> settingsFor(SnapshotFile.Head head, boolean exists) {
        ModelSettings stored = head.settings();
        boolean lacksFeed = head.fromReplay() && !isLearnerOnly(head, exists);
        var patch = new TreeMap<String, Object>();
        if (negativeSampleRate != null) {
            patch.put("negativeSampleRate", negativeSampleRate);
        } else if (lacksFeed && stored.negativeSampleRate() != 1) {
            throw new InvalidInputException(
                    "negativeSampleRate",
                    "is needed, because replay trained this snapshot on "
                            + UserText.plain(stored.negativeSampleRate())
                            + " of the non-clicks. Add ?negativeSampleRate="
                            + " with the share that the live feed sends to update, or 1 for all");
        }
        if (lacksFeed && Double.isNaN(stored.priorRate())) {
            patch.putAll(ModelSettings.DEFAULT_PRIOR);
        }
        return stored.resolvePatch(patch);
    }
}
