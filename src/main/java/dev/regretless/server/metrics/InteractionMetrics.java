package dev.regretless.server.metrics;

import dev.regretless.learn.Interactions;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.NamedInteractions;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * The series of what the serving learner has found. No label holds a field's name, so every model has the same ones.
 * They are 0 for a learner that does not look for interactions.
 */
final class InteractionMetrics {
    private InteractionMetrics() {}

    /** @param reading turns a figure of the model's status into the source of a gauge */
    static void add(MeterGroup group, Function<ToDoubleFunction<ModelStatus>, DoubleSupplier> reading) {
        Function<ToDoubleFunction<Interactions>, DoubleSupplier> found = figure -> reading.apply(status -> {
            NamedInteractions named = status.interactions();
            return named == null ? 0 : figure.applyAsDouble(named.found());
        });
        group.gauge(
                "found.crosses",
                "Crosses that the learner has found and uses",
                found.apply(it -> it.crosses().size()));
        group.gauge(
                "factors.active",
                "1 while latent factors are part of predictions",
                found.apply(it -> it.factors().active() ? 1 : 0));
        group.gauge(
                "recency.tracks",
                "Fields and pairs of fields whose recency is part of predictions",
                found.apply(it -> it.recency().tracks().size()));
        String help = "Log loss in nats that each recent example would add without these terms";
        group.gauge(
                "interaction.gain",
                help,
                found.apply(it -> it.crosses().stream()
                        .mapToDouble(Interactions.Cross::gain)
                        .sum()),
                "kind",
                "crosses");
        group.gauge("interaction.gain", help, found.apply(it -> it.factors().gain()), "kind", "factors");
        group.gauge("interaction.gain", help, found.apply(it -> it.recency().gain()), "kind", "recency");
    }
}
