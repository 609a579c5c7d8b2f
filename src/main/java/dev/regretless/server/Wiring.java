package dev.regretless.server;

import dev.regretless.follow.ServedModels;
import dev.regretless.server.filter.Access;
import dev.regretless.server.http.Limits;
import dev.regretless.service.Catalogs;
import dev.regretless.service.PredictionService;
import dev.regretless.service.ServiceMeters;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Makes what the service and a follower both have from the settings. The use cases have no Spring annotations of their
 * own.
 */
@Configuration(proxyBeanMethods = false)
class Wiring {
    @Bean
    Limits limits(ServiceProperties properties) {
        return properties.limits();
    }

    @Bean
    PredictionService predictionService(Limits limits, ServiceMeters meters, ServedModels models) {
        return new PredictionService(limits.service(), meters, new Catalogs(limits.catalogBytes()), models::find);
    }

    @Bean
    Access access(ServiceProperties properties) {
        return new Access(properties.auth().keys(), properties.auth().required());
    }

    /**
     * Makes readiness wait for the models. Predictions then go on whatever else is down, unless another pod is better.
     */
    @Bean
    HealthIndicator modelsHealthIndicator(ServedModels models) {
        return () -> (models.ready().isDone() && !models.ready().isCompletedExceptionally() && !models.isCutOff()
                        ? Health.up()
                        : Health.outOfService())
                .build();
    }

    /** Delays shutdown after readiness has failed, because load balancers send requests until they notice that. */
    @Bean
    ApplicationListener<ContextClosedEvent> drain(ServiceProperties properties, ApplicationContext own) {
        return event -> {
            try {
                Thread.sleep(
                        own.equals(event.getApplicationContext())
                                ? properties.drain().toMillis()
                                : 0);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        };
    }
}
