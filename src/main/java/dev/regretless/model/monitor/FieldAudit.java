package dev.regretless.model.monitor;

import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import dev.regretless.feature.FieldNames;
import dev.regretless.measure.anomaly.ClickTests;
import dev.regretless.measure.field.AskedFields;
import dev.regretless.measure.field.FieldProfile;
import dev.regretless.measure.field.FieldReport;
import dev.regretless.measure.field.FieldUse;
import dev.regretless.model.ModelStatus;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Compares the fields that a model is asked about with those that it learns. */
public final class FieldAudit {
    /** Nothing is concluded from a sample of fewer rows. */
    private static final int LEAST_ROWS = 32;

    /** A field that was never learned is flagged once this many sampled predictions have it. */
    private static final int LEAST_STRAYS = 3;

    /** A field is missing on one side if it has under this part of its share on the other, at this many nats. */
    private static final double MISSING = 0.3;

    private static final double THRESHOLD = 8;
    private static final double FEW = 0.3;
    private static final double NEARLY_ALL = 0.9;
    private static final double MOST = 0.5;

    private final FieldProfile.Sample asked;
    private final FieldProfile.Sample learned;
    private final ModelStatus model;

    /** The fields that settings rely on, with their names there. */
    private final Map<Integer, String> configured = new HashMap<>();

    private final Map<Integer, String> askedNames;

    public FieldAudit(AskedFields.Asked asked, FieldProfile.Sample learned, ModelStatus model) {
        this.asked = asked.sample();
        this.askedNames = asked.names();
        this.learned = learned;
        this.model = model;
        Stream.concat(
                        Stream.of(model.settings()),
                        model.challengers().stream().map(it -> it.chosen().settings()))
                .flatMap(settings -> Stream.concat(
                        settings.features().crosses().stream().flatMap(List::stream), settings.segments().stream()))
                .forEach(name -> configured.putIfAbsent(Field.tagOf(name), FieldNames.shown(name)));
    }

    public int askedRows() {
        return asked.rows();
    }

    public int learnedRows() {
        return learned.rows();
    }

    /**
     * Returns every field of the samples and the settings: the flagged ones first, the commonest on top, and the rest
     * by name.
     */
    public List<FieldReport> fields() {
        return Stream.of(asked.fields(), learned.fields(), configured)
                .flatMap(fields -> fields.keySet().stream())
                .distinct()
                .map(this::report)
                .sorted(Comparator.comparing((FieldReport it) -> !it.isFlagged())
                        .thenComparingDouble(it -> it.isFlagged() ? -Math.max(it.askedShare(), it.learnedShare()) : 0)
                        .thenComparing(FieldReport::name))
                .toList();
    }

    private FieldReport report(int field) {
        String name = model.fieldNames().get(field) != null
                ? model.fieldNames().describe(field)
                : askedNames.getOrDefault(
                        field, configured.getOrDefault(field, model.fieldNames().describe(field)));
        FieldKind kind = model.settings().features().kindOf(name);
        return new FieldReport(
                name,
                kind,
                status(field, kind),
                asked.share(field),
                asked.of(field),
                learned.share(field),
                learned.of(field));
    }

    private FieldReport.Status status(int field, FieldKind kind) {
        if (learned.rows() < LEAST_ROWS) {
            return FieldReport.Status.OK;
        }
        FieldUse inAsked = asked.of(field);
        FieldUse inLearned = learned.of(field);
        // The directory of names is bounded, so a field that it lacks counts as learned if the learner knows its
        // values.
        boolean everLearned = inLearned.rows() > 0
                || !learned.complete()
                || model.fieldNames().get(field) != null
                || inAsked.unknownValues() < inAsked.values();
        if (!everLearned && inAsked.rows() >= LEAST_STRAYS) {
            return FieldReport.Status.NEVER_LEARNED;
        } else if (configured.containsKey(field) && (!everLearned || kind == FieldKind.IGNORE)) {
            return FieldReport.Status.NEVER_SEEN;
        }
        return asked.rows() < LEAST_ROWS ? FieldReport.Status.OK : compare(field, inAsked, inLearned);
    }

    private FieldReport.Status compare(int field, FieldUse inAsked, FieldUse inLearned) {
        if (isMissing(field, learned, asked)) {
            return FieldReport.Status.NOT_LEARNED;
        } else if (isMissing(field, asked, learned)) {
            return FieldReport.Status.NOT_ASKED;
        } else if (Math.min(inAsked.rows(), inLearned.rows()) < LEAST_ROWS * 3 / 4) {
            return FieldReport.Status.OK;
        } else if (Stream.of(FieldUse.Form.values())
                .anyMatch(form -> Math.abs(inAsked.share(form) - inLearned.share(form)) > MOST)) {
            return FieldReport.Status.KIND_CHANGED;
        }
        return inAsked.unknownShare() >= NEARLY_ALL && inLearned.unknownShare() < FEW
                ? FieldReport.Status.UNKNOWN_VALUES
                : FieldReport.Status.OK;
    }

    private static boolean isMissing(int field, FieldProfile.Sample here, FieldProfile.Sample there) {
        return here.complete()
                && here.share(field) < MISSING * there.share(field)
                && ClickTests.surprise(
                                here.of(field).rows(),
                                here.rows(),
                                there.of(field).rows(),
                                there.rows())
                        >= THRESHOLD;
    }
}
