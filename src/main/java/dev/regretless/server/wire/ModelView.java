package dev.regretless.server.wire;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.regretless.model.ModelStatus;
import dev.regretless.service.ModelReport;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A model that is serving.
 *
 * @param status {@code learning}, {@code frozen} or {@code clicks-stopped}
 * @param reason why it is not learning, if it is not
 * @param summary its members appear directly in this object
 */
public record ModelView(
        String name,
        long version,
        String status,
        @Nullable String reason,
        Map<String, Object> settings,
        @JsonUnwrapped SummaryView summary,
        boolean frozen,
        long memoryBytes,
        long evictions,
        JoinView join,
        List<ChallengerView> challengers)
        implements ListedModel {
    public static ModelView of(ModelReport.Serving report) {
        ModelStatus status = report.status();
        long missingClicks = Math.round(status.join().missingClicks());
        return new ModelView(
                report.name(),
                status.version(),
                status.frozen() ? "frozen" : missingClicks > 0 ? "clicks-stopped" : "learning",
                whyNotLearning(status.frozen(), missingClicks),
                status.settings().document(),
                SummaryView.of(report.summary()),
                status.frozen(),
                status.memoryBytes(),
                status.evictions(),
                JoinView.of(status.join()),
                status.challengers().stream().map(ChallengerView::of).toList());
    }

    private static @Nullable String whyNotLearning(boolean frozen, long missingClicks) {
        if (frozen) {
            return "it has been frozen, and scores examples without learning them";
        }
        return missingClicks == 0
                ? null
                : "no click has come where about " + missingClicks
                        + " were expected, so impressions are not being learned until clicks resume";
    }
}
