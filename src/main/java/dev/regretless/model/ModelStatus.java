package dev.regretless.model;

import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.FieldNames;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import dev.regretless.join.ClickJoin;
import dev.regretless.join.JoinStatus;
import dev.regretless.measure.ArmStanding;
import dev.regretless.measure.LabelOrder;
import dev.regretless.measure.Tally;
import dev.regretless.predict.ModelSettings;
import dev.regretless.source.ParentPosition;
import dev.regretless.source.SourceStatus;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A model between two events. Any thread may hold one.
 *
 * @param warm whether the serving learner has learned enough to bid on
 * @param logFrom the position from which the log holds rows of pending impressions, or {@link Long#MAX_VALUE}
 * @param expiresAt when an event is needed for features to expire, or {@link Long#MAX_VALUE}
 * @param time the wall-clock time up to which click windows have been counted
 * @param arms empty while no challenger has a share
 * @param interactions those of the serving learner, or null if it does not look for any
 * @param tableBytes what the memory cap bounds, for the serving learner and each challenger
 * @param otherBytes remembered event ids and idempotency keys, the names of fields, meters and matrices
 */
public record ModelStatus(
        long version,
        long time,
        ModelSettings settings,
        boolean frozen,
        boolean warm,
        long logFrom,
        long expiresAt,
        Tally tally,
        LabelOrder.Status labelOrder,
        JoinStatus join,
        List<SourceStatus> sources,
        ParentPosition parent,
        List<ChallengerStatus> challengers,
        List<ArmStanding> arms,
        FieldNames fieldNames,
        @Nullable NamedInteractions interactions,
        long features,
        long evictions,
        long tableBytes,
        long otherBytes) {
    static ModelStatus of(long version, long time, boolean frozen, Learners learners, Feeds feeds, FieldNames names) {
        ClickJoin join = feeds.join();
        ModelSettings settings = learners.settings();
        return new ModelStatus(
                version,
                time,
                settings,
                frozen,
                learners.predictor().isWarm(),
                join.logFrom(),
                frozen || settings.maxAgeMillis() == 0 ? Long.MAX_VALUE : learners.expiresAt(),
                learners.meters().tally().copy(),
                learners.meters().labelOrder().status(),
                join.status(),
                feeds.sources().status(),
                feeds.parent(),
                learners.challengers().status(names),
                learners.challengers().shares().standings(),
                names,
                learners.interactions(names),
                learners.servingTable().size(),
                learners.servingTable().evictions(),
                learners.tableBytes(),
                feeds.deduplicator().bytes() + names.bytes() + learners.otherBytes());
    }

    public Optional<ChallengerStatus> challenger(String name) {
        return challengers.stream().filter(it -> it.name().equals(name)).findAny();
    }

    public ChallengerStatus requireChallenger(String name) {
        return challenger(name)
                .orElseThrow(() -> new Refusal(Reason.NOT_FOUND, "there is no challenger " + UserText.quote(name)));
    }

    /** The feature settings of the challengers for which each row has to be hashed again, one for each set of kinds. */
    public Collection<FeatureSettings> variants() {
        var byKinds = new LinkedHashMap<Long, FeatureSettings>();
        for (ChallengerStatus challenger : challengers) {
            FeatureSettings features = challenger.chosen().settings().features();
            if (!features.canUseRowsOf(settings.features())) {
                byKinds.putIfAbsent(features.hashing(), features);
            }
        }
        return byKinds.values();
    }

    /** Refuses settings whose learner {@link Model#adoptLearner} would refuse. */
    public void checkAdoption(ModelSettings other) {
        Learners.checkAdoption(settings, !challengers.isEmpty(), other);
    }

    /** What the model's tables may grow to. Each challenger has a cap of its own. */
    public long reservedBytes() {
        return settings.memoryBytes() * (1 + challengers.size());
    }

    public long memoryBytes() {
        return tableBytes + otherBytes + join.bytes();
    }
}
