package dev.regretless.service.view;

import dev.regretless.measure.LabelOrder;
import org.jspecify.annotations.Nullable;

/** The JSON form of a {@link LabelOrder.Status}, which describes the members. */
public record LabelOrderView(
        boolean grouped, double share, @Nullable String warning) {
    static @Nullable LabelOrderView of(LabelOrder.@Nullable Status status) {
        return status == null ? null : new LabelOrderView(status.grouped(), status.share(), status.warning());
    }
}
