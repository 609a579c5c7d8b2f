package dev.regretless.server.metrics;

import dev.regretless.engine.LiveModel;
import dev.regretless.follow.ModelCopy;
import dev.regretless.follow.ServedModel;
import dev.regretless.follow.WeightsFeed;
import java.util.Optional;

/** All the series of one model that this process serves, whether it learns here or is a copy. */
final class ModelMetrics {
    private final ServedModel model;
    private final MeterGroup group;
    private final Traffic traffic;
    private final Optional<LearningMetrics> learning;

    ModelMetrics(ServedModel model, MeterGroup group) {
        this.model = model;
        this.group = group;
        this.traffic = new Traffic(group, model instanceof LiveModel live ? live.refusals() : null);
        this.learning =
                model instanceof LiveModel live ? Optional.of(new LearningMetrics(live, group)) : Optional.empty();
        group.counter("undefined.logits", "Logits that were not a number, for which 0.5 was served", () ->
                (double) model.undefinedLogits().count());
        WeightsFeed feed = model.feed();
        group.gauge("followers", "Requests for weights under way, about one for each follower", feed::followers);
        group.counter(
                "weights.sent.bytes", "Full copies and deltas sent to followers", () -> (double) feed.bytesSent());
        group.counter("weights.copies", "Full copies sent to followers", () -> (double) feed.copiesSent());
        if (model instanceof ModelCopy copy) {
            FollowerMetrics.add(group, copy);
        }
    }

    boolean isFor(ServedModel other) {
        return model.equals(other);
    }

    Traffic traffic() {
        return traffic;
    }

    void followParts() {
        learning.ifPresent(LearningMetrics::followParts);
    }

    void remove() {
        group.remove();
        learning.ifPresent(LearningMetrics::removeParts);
    }
}
