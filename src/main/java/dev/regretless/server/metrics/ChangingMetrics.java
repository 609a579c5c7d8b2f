package dev.regretless.server.metrics;

import dev.regretless.input.Refusal;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** The series of some parts of a model that come and go while it exists. It is not thread-safe. */
final class ChangingMetrics<K> {
    private final Supplier<List<K>> parts;
    private final BiConsumer<MeterGroup, K> series;
    private MeterGroup group;
    private List<K> known = List.of();

    /** {@code series} adds those of one part. */
    ChangingMetrics(MeterGroup group, Supplier<List<K>> parts, BiConsumer<MeterGroup, K> series) {
        this.group = group;
        this.parts = parts;
        this.series = series;
    }

    /** Adds the series of new parts, and removes those of parts that have gone. */
    void follow() {
        List<K> current;
        try {
            current = parts.get();
        } catch (Refusal notServing) {
            return;
        }
        if (!current.equals(known)) {
            group.remove();
            group = group.sibling();
            known = current;
            known.forEach(part -> series.accept(group, part));
        }
    }

    void remove() {
        group.remove();
    }
}
