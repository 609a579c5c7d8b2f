package dev.regretless.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.engine.LiveModel;
import dev.regretless.learn.Interactions;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.service.LocalEngine;
import dev.regretless.support.GivenInteractions;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceMetricsTest extends LocalEngine {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final ServiceMetrics metrics = new ServiceMetrics(registry);

    @AfterEach
    void stopMetrics() {
        metrics.close();
    }

    @Test
    void undefinedLogitsStayCountedAfterARollbackAndWhileTheModelCannotServe() throws IOException {
        String series = "regretless_undefined_logits_total{model=\"m\"} ";
        LiveModel model = create("m");
        metrics.follow(List.of(model));
        assertThat(registry.scrape().lines()).contains(series + "0.0");

        String snapshot = model.snapshots().take().name();
        model.model().undefinedLogits().replace(Double.NaN);
        model.restorer().rollback(snapshot);
        model.model().undefinedLogits().replace(Double.NaN);
        assertThat(registry.scrape().lines()).contains(series + "2.0");

        engine.delete("m");
        await().until(() -> !model.health().serving());
        assertThat(registry.scrape().lines()).contains(series + "2.0");
    }

    @ParameterizedTest
    @CsvSource({
        "400, invalid",
        "401, unauthorized",
        "403, unauthorized",
        "404, not_found",
        "406, invalid",
        "409, conflict",
        "413, too_large",
        "429, busy",
        "500, error",
        "501, error",
        "503, unavailable"
    })
    void aRejectionIsCountedUnderTheLabelOfItsStatus(int status, String label) {
        metrics.traffic("").answered(Operation.PREDICT, status, 1);
        assertThat(registry.scrape().lines().filter(line -> line.startsWith("regretless_rejected_total")))
                .hasSize(8)
                .filteredOn(line -> !line.endsWith(" 0.0"))
                .containsExactly("regretless_rejected_total{model=\"\",reason=\"" + label + "\"} 1.0");
    }

    @Test
    void interactionsAreCountedAndTheirGainsSummed() {
        var found = new Interactions(
                List.of(new Interactions.Cross(8, 16, 1, 0.5), new Interactions.Cross(8, 24, 2, 0.25)),
                new Interactions.Factors(true, 8, 70, List.of(8), 0.125),
                new Interactions.Recency(
                        List.of(new Interactions.Cross(8, 8, 3, 0.03125), new Interactions.Cross(8, 16, 4, 0.03125)),
                        90));
        ModelStatus status = new Model(GivenInteractions.settings(found)).status();
        var group = new MeterGroup(registry, "m");
        InteractionMetrics.add(group, figure -> () -> figure.applyAsDouble(status));
        assertThat(registry.scrape().lines())
                .contains(
                        "regretless_found_crosses{model=\"m\"} 2.0",
                        "regretless_factors_active{model=\"m\"} 1.0",
                        "regretless_recency_tracks{model=\"m\"} 2.0",
                        "regretless_interaction_gain{kind=\"recency\",model=\"m\"} 0.0625",
                        "regretless_interaction_gain{kind=\"crosses\",model=\"m\"} 0.75",
                        "regretless_interaction_gain{kind=\"factors\",model=\"m\"} 0.125");
        group.remove();
    }
}
