package dev.regretless.server;

import dev.regretless.engine.Engine;
import dev.regretless.server.http.Access;
import dev.regretless.server.http.Limits;
import dev.regretless.server.metrics.ServiceMetrics;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.ContextClosedEvent;

/** Makes the engine and what the routes need from the settings. */
@Configuration(proxyBeanMethods = false)
class Wiring {
    @Bean
    Storage storage(ServiceProperties properties) {
        return Storage.open(properties);
    }

    @Bean
    Engine engine(Storage storage, ServiceProperties properties, ServiceMetrics metrics) {
        return Engine.start(storage.logs(), storage.snapshots(), properties.engine(), metrics::follow);
    }

    @Bean
    Limits limits(ServiceProperties properties) {
        return properties.limits();
    }

    @Bean
    Access access(ServiceProperties properties) {
        return new Access(properties.auth().keys(), properties.auth().required());
    }

    /** Part of readiness. Once up it stays up: with Kafka or S3 down, predictions go on. */
    @Bean
    HealthIndicator modelsHealthIndicator(Engine engine) {
        return () -> (engine.isReady() ? Health.up() : Health.outOfService()).build();
    }

    /** Readiness has failed by now. Load balancers need a moment to notice, and until then they send requests. */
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
