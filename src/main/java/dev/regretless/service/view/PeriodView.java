package dev.regretless.service.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.regretless.measure.anomaly.Period;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of a {@link Period}, which describes the members.
 *
 * @param scores its members appear directly in this object
 * @param topCalibration predicted over observed clicks in the top tenth, or null if that has no click
 */
public record PeriodView(
        Instant from,
        Instant to,
        long afterVersion,
        long throughVersion,
        @JsonUnwrapped ScoresView scores,
        @Nullable Double topCalibration,
        long withheld,
        boolean undone) {
    static PeriodView of(Period period) {
        return of(period, period.undone());
    }

    static PeriodView of(Period period, boolean undone) {
        return new PeriodView(
                Instant.ofEpochMilli(period.from()),
                Instant.ofEpochMilli(period.to()),
                period.afterVersion(),
                period.throughVersion(),
                ScoresView.of(period.sums()),
                period.top().calibration(),
                period.withheld(),
                undone);
    }
}
