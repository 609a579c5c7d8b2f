package dev.regretless.service;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.FeatureSettings;
import dev.regretless.format.row.RowKind;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import dev.regretless.measure.field.FieldUse;
import dev.regretless.predict.ServingState;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;

/**
 * Tries other feature settings on the rows that a model has been sent lately, before they can refuse all its traffic.
 */
final class RecentWrites {
    private static final int KEPT_BODIES = 8;
    private static final int MAX_BODY_BYTES = 1 << 20;

    /** A sender that has bad rows skipped may lose this share of them. Any other loses its whole request. */
    private static final double TOLERATED_LOSS = 0.1;

    private final ServiceLimits limits;

    /** The collector clears soft references before the heap runs out, so they need no part of the memory budget. */
    private final Map<LiveModel, Deque<SoftReference<RequestRows.Body>>> bodies = new WeakHashMap<>();

    /** How many rows of a body would be taken, and why the first of the others would not. */
    private record Trial(long rows, String fault) {}

    RecentWrites(ServiceLimits limits) {
        this.limits = limits;
    }

    synchronized void add(LiveModel model, RequestRows.Body body) {
        if (body.kind() != RowKind.CLICK && body.bytes().length <= MAX_BODY_BYTES) {
            Deque<SoftReference<RequestRows.Body>> latest = bodies.computeIfAbsent(model, first -> new ArrayDeque<>());
            latest.addFirst(new SoftReference<>(body));
            if (latest.size() > KEPT_BODIES) {
                latest.removeLast();
            }
        }
    }

    private synchronized List<RequestRows.Body> of(LiveModel model) {
        return bodies.getOrDefault(model, new ArrayDeque<>()).stream()
                .flatMap(body -> Stream.ofNullable(body.get()))
                .toList();
    }

    /** Refuses settings under which rows that the model takes now would be refused. */
    void check(LiveModel model, FeatureSettings changed) {
        ServingState state = model.acquire();
        FeatureSettings present = state.predictor().settings().features();
        if (changed.equals(present)) {
            return;
        }
        List<RequestRows.Body> recent = of(model);
        Stream<String> tried = recent.stream().flatMap(body -> {
            Trial trial = read(body, changed, state);
            return (double) trial.rows < (1 - TOLERATED_LOSS) * (double) read(body, present, state).rows
                    ? Stream.of(trial.fault)
                    : Stream.empty();
        });
        Stream<String> faults = Stream.concat(tried, textInLinearFields(model, changed, !recent.isEmpty()));
        faults.findFirst().ifPresent(fault -> {
            throw new Refusal(
                    Reason.CONFLICT,
                    "rows that the model takes now would be refused (" + fault
                            + "). To go ahead all the same, add ?force=true");
        });
    }

    private Trial read(RequestRows.Body body, FeatureSettings features, ServingState state) {
        var hasher = new FeatureHasher(features.ignoring(body.options().droppedFrom(features)), limits.input());
        try {
            var rows = new RequestRows(body, hasher, state, limits, 0);
            var row = new Example();
            while (rows.next(row)) {
                row.clear();
            }
            return new Trial(
                    rows.count(),
                    rows.faults().isEmpty() ? "" : rows.faults().get(0).getMessage());
        } catch (InvalidInputException | IOException e) {
            return new Trial(0, String.valueOf(e.getMessage()));
        }
    }

    /**
     * The profiles of the fields know of more rows, predictions too, but take booleans and the numbers of a category
     * for text. So where bodies have been tried, they speak only of fields that those may have missed.
     */
    private static Stream<String> textInLinearFields(LiveModel model, FeatureSettings changed, boolean bodiesTried) {
        return model.auditFields().fields().stream()
                .filter(field ->
                        !field.kind().isLinear() && changed.kindOf(field.name()).isLinear())
                .filter(field -> field.learned().share(FieldUse.Form.TEXT)
                                + field.asked().share(FieldUse.Form.TEXT)
                        > 0)
                .filter(field -> !bodiesTried
                        || field.learned().rows() == 0
                        || field.learned().numberRows() + field.asked().numberRows() > 0)
                .map(field -> "the field " + UserText.quote(field.name()) + " has had text");
    }
}
