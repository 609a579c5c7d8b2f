package dev.regretless.server;

import static java.util.Objects.requireNonNull;

import dev.regretless.follow.http.ServiceAddress;
import dev.regretless.follow.sidecar.FollowedModels;
import dev.regretless.input.InvalidInputException;
import dev.regretless.server.filter.Keys;
import dev.regretless.server.http.Profiles;
import dev.regretless.server.metrics.ServiceMetrics;
import java.nio.file.Path;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

/** Makes the copies of a process that follows a service. */
@Configuration(proxyBeanMethods = false)
@Profile(Profiles.FOLLOWS)
class FollowerWiring {
    /** It is inside the data directory, so that a service and a follower that are started side by side do not clash. */
    @Bean
    Storage storage(ServiceProperties properties) {
        return Storage.standalone(Path.of(properties.dataDir(), "follower"));
    }

    @Bean
    FollowedModels followedModels(Storage storage, ServiceProperties properties, ServiceMetrics metrics) {
        try {
            ServiceAddress service = ServiceAddress.of(
                    requireNonNull(properties.follow()), Keys.own().orElse(null));
            return FollowedModels.start(service, storage.snapshots(), metrics::follow);
        } catch (InvalidInputException e) {
            throw new StartRefused(
                    "Cannot follow, because " + e.getMessage() + ".",
                    "Give --follow a URL, and put the key in REGRETLESS_KEY.");
        }
    }

    /** Switches a follower's beans on, if there is a service to follow. */
    static void chooseProfile(ConfigurableApplicationContext context) {
        if (!context.getEnvironment().getProperty("regretless.follow", "").isEmpty()) {
            context.getEnvironment().addActiveProfile(Profiles.FOLLOWS);
        }
    }
}
