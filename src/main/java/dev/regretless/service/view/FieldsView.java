package dev.regretless.service.view;

import dev.regretless.input.Options;
import dev.regretless.measure.ScoreSums;
import dev.regretless.measure.field.FieldUse;
import dev.regretless.model.monitor.FieldAudit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How each field comes in this process's predictions and in learning, from a sample of each. */
public record FieldsView(int askedRows, int learnedRows, List<Entry> fields) {
    /**
     * One field.
     *
     * @param reason what the status means, unless that is {@code ok}
     */
    public record Entry(
            String name,
            String kind,
            String status,
            @Nullable String reason,
            Use asked,
            Use learned) {}

    /**
     * One side's use of it.
     *
     * @param share of the sampled rows, those that had it
     * @param form the usual one, or null if no row had it
     * @param unknownShare of its categories, those that the learner knew nothing about; null if it had none
     */
    public record Use(
            double share, @Nullable String form, @Nullable Double unknownShare) {
        static Use of(double share, FieldUse use) {
            return new Use(
                    share,
                    use.rows() == 0 ? null : Options.spelling(use.usualForm()),
                    ScoreSums.ratio(use.unknownValues(), use.values()));
        }
    }

    public static FieldsView of(FieldAudit audit) {
        return new FieldsView(
                audit.askedRows(),
                audit.learnedRows(),
                audit.fields().stream()
                        .map(it -> new Entry(
                                it.name(),
                                Options.spelling(it.kind()),
                                Options.spelling(it.status()),
                                it.isFlagged() ? it.status().reason() : null,
                                Use.of(it.askedShare(), it.asked()),
                                Use.of(it.learnedShare(), it.learned())))
                        .toList());
    }
}
