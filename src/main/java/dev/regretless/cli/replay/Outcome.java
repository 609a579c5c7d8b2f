package dev.regretless.cli.replay;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.regretless.format.json.Json;
import dev.regretless.input.UserText;
import dev.regretless.measure.DoublyRobust;
import dev.regretless.measure.Figures;
import dev.regretless.service.view.SummaryView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one learner did.
 *
 * @param influence how much each field moves the logit; empty unless a report was asked for
 */
public record Outcome(String learner, Result result, Map<String, Double> influence) {
    /**
     * What {@code --json} prints. The members that are null were not asked for, and are left out.
     *
     * @param summary of the rows that were learned. Its members appear directly in this object.
     * @param delaySeconds how late labels came, which is 0 for at once
     * @param onceWarm with late labels, the figures without the rows that came before the model was warm
     * @param againstFirst how it compares with the first of several learners
     * @param valueCalibration the predicted over the observed value of the clicks that had one
     * @param offPolicy the click rate that the model's own choices would have had
     */
    public record Result(
            @JsonUnwrapped SummaryView summary,
            double delaySeconds,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Figures onceWarm,

            @JsonInclude(JsonInclude.Include.NON_NULL) Judgement.@Nullable Comparison againstFirst,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Double valueCalibration,

            @JsonInclude(JsonInclude.Include.NON_NULL) DoublyRobust.@Nullable Estimate offPolicy,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Figures test,

            @JsonInclude(JsonInclude.Include.NON_NULL) Judgement.@Nullable Baseline baseline,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Breakdown by) {}

    /** The figures for each value of a field, the largest first. */
    public record Breakdown(String field, List<Judgement.Group> values) {}

    SummaryView summary() {
        return result.summary;
    }

    /** Returns the result as JSON if there is one learner, and otherwise an object of results by learner name. */
    public static String json(List<Outcome> outcomes) {
        var byLearner = new LinkedHashMap<String, Result>();
        outcomes.forEach(outcome -> byLearner.put(outcome.learner, outcome.result));
        return Json.write(outcomes.size() == 1 ? outcomes.get(0).result : byLearner);
    }

    /** The warnings about the figures. Learners that saw the same rows share them. */
    public static List<String> warnings(List<Outcome> outcomes) {
        return outcomes.stream()
                .flatMap(Outcome::ownWarnings)
                .map(UserText::printable)
                .distinct()
                .toList();
    }

    private Stream<String> ownWarnings() {
        return Stream.concat(
                Stream.ofNullable(summary().labelOrder()).flatMap(order -> Stream.ofNullable(order.warning())),
                Stream.ofNullable(result.offPolicy)
                        .flatMap(estimate -> Stream.ofNullable(estimate.unsupported()))
                        .map(reason ->
                                "the log cannot support an estimate for the choices of " + learner + ": " + reason));
    }
}
