package dev.regretless.server;

import dev.regretless.engine.Engine;
import dev.regretless.server.filter.Access;
import dev.regretless.server.http.Limits;
import dev.regretless.server.metrics.ServiceMetrics;
import dev.regretless.service.ChallengerService;
import dev.regretless.service.FormatService;
import dev.regretless.service.ModelService;
import dev.regretless.service.MonitorService;
import dev.regretless.service.PredictionService;
import dev.regretless.service.RecoveryService;
import dev.regretless.service.ServiceMeters;
import dev.regretless.service.SnapshotService;
import dev.regretless.service.WriteService;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.ContextClosedEvent;

/** Makes the storage, the engine and the use cases from the settings. They have no Spring annotations of their own. */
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
    ModelService modelService(Engine engine) {
        return new ModelService(engine);
    }

    @Bean
    PredictionService predictionService(Limits limits, ServiceMeters meters) {
        return new PredictionService(limits.service(), meters);
    }

    @Bean
    WriteService writeService(Limits limits) {
        return new WriteService(limits.service());
    }

    @Bean
    ChallengerService challengerService(ServiceMeters meters) {
        return new ChallengerService(meters);
    }

    @Bean
    SnapshotService snapshotService(Engine engine) {
        return new SnapshotService(engine);
    }

    @Bean
    RecoveryService recoveryService() {
        return new RecoveryService();
    }

    @Bean
    MonitorService monitorService() {
        return new MonitorService();
    }

    @Bean
    FormatService formatService(Engine engine) {
        return new FormatService(engine);
    }

    @Bean
    Access access(ServiceProperties properties) {
        return new Access(properties.auth().keys(), properties.auth().required());
    }

    /** Makes readiness wait for recovery. It then stays up, because predictions go on even if Kafka or S3 is down. */
    @Bean
    HealthIndicator modelsHealthIndicator(Engine engine) {
        return () -> (engine.isReady() ? Health.up() : Health.outOfService()).build();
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
