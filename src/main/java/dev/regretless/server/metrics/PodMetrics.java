package dev.regretless.server.metrics;

import dev.regretless.engine.Engine;
import dev.regretless.input.Refusal;
import dev.regretless.server.http.Profiles;
import dev.regretless.state.FormatLevel;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** The gauges that describe the deployment and the pod, and so have no {@code model} label. */
@Component
@Profile(Profiles.LEARNS)
final class PodMetrics {
    PodMetrics(MeterRegistry registry, Engine engine) {
        Gauge.builder("regretless.cut.off", () -> engine.isCutOff() ? 1 : 0)
                .description("1 while this pod is unready, because it cannot reach Kafka and another can")
                .register(registry);
        Gauge.builder("regretless.format.level", () -> levelOrNaN(engine))
                .description("The format level at which the deployment writes")
                .register(registry);
        Gauge.builder("regretless.format.supported.level", () -> FormatLevel.NEWEST.number())
                .description("The highest format level that this pod can read")
                .register(registry);
    }

    private static double levelOrNaN(Engine engine) {
        try {
            // A raise is not over until every model has followed it.
            return engine.formatLevel().number() - (engine.modelsBehind().isEmpty() ? 0 : 1);
        } catch (Refusal stillRecovering) {
            return Double.NaN;
        }
    }
}
