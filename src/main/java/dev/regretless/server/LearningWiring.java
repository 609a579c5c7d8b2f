package dev.regretless.server;

import dev.regretless.engine.Engine;
import dev.regretless.server.http.Limits;
import dev.regretless.server.http.Profiles;
import dev.regretless.server.metrics.ServiceMetrics;
import dev.regretless.service.ModelService;
import dev.regretless.service.WriteService;
import dev.regretless.service.source.HandOver;
import dev.regretless.service.source.SourceReaders;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

/** Makes the storage, the engine and the use cases of a process that learns. */
@Configuration(proxyBeanMethods = false)
@Profile(Profiles.LEARNS)
class LearningWiring {
    @Bean
    Storage storage(ServiceProperties properties) {
        return Storage.open(properties);
    }

    @Bean
    Engine engine(Storage storage, ServiceProperties properties, ServiceMetrics metrics) {
        return Engine.start(storage.logs(), storage.snapshots(), properties.engine(), metrics::follow);
    }

    @Bean
    ModelService modelService(Engine engine, WriteService writes, ServiceProperties properties) {
        return new ModelService(engine, writes, properties.connections().keySet());
    }

    @Bean
    SourceReaders sourceReaders(Engine engine, WriteService writes, ServiceProperties properties) {
        return new SourceReaders(engine, writes, properties.topics());
    }

    @Bean
    HandOver handOver(Engine engine) {
        return HandOver.start(engine);
    }

    @Bean
    WriteService writeService(Limits limits) {
        return new WriteService(limits.service());
    }
}
