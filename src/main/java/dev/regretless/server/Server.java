package dev.regretless.server;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.follow.ServedModels;
import dev.regretless.server.filter.Keys;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.util.FileSystemUtils;

/** A running service. */
public final class Server implements AutoCloseable {
    private final ConfigurableApplicationContext context;

    @SpringBootApplication(proxyBeanMethods = false)
    @EnableConfigurationProperties(ServiceProperties.class)
    static class Application {
        @Bean
        static ConfigurationPropertiesBindHandlerAdvisor kafkaProperties(Environment environment) {
            return parent -> new KafkaProperties(parent, environment);
        }
    }

    private Server(ConfigurableApplicationContext context) {
        this.context = context;
    }

    /**
     * Starts listening and returns, while the models recover in the background.
     *
     * @param arguments Spring's command-line arguments, such as {@code --server.port=0}
     * @param defaults properties that any other source overrides
     */
    public static Server start(List<String> arguments, Map<String, Object> defaults) {
        var application = new SpringApplication(Application.class);
        application.setDefaultProperties(defaults);
        application.setMainApplicationClass(Server.class);
        application.addInitializers(new EnvironmentCheck(), new ListenAddressCheck(), (ApplicationContextInitializer<
                        ConfigurableApplicationContext>)
                FollowerWiring::chooseProfile);
        return new Server(application.run(arguments.toArray(String[]::new)));
    }

    /** Makes a directory that is deleted when the process ends, after the service has stopped. */
    public static Path temporaryDirectory() throws IOException {
        Path directory = Files.createTempDirectory("regretless");
        SpringApplication.getShutdownHandlers().add(() -> FileSystemUtils.deleteRecursively(directory.toFile()));
        return directory;
    }

    /** Waits until the models have recovered. */
    public Server awaitReady() throws IOException {
        try {
            context.getBean(ServedModels.class).ready().join();
            return this;
        } catch (CompletionException e) {
            close();
            throw new IOException(requireNonNullElse(e.getCause(), e).getMessage(), e);
        }
    }

    /** Returns the address at which a local client reaches the service. */
    public URI address() {
        var environment = context.getEnvironment();
        InetAddress bound = ListenAddressCheck.address(environment);
        String host = bound.isAnyLocalAddress() ? "127.0.0.1" : bound.getHostAddress();
        boolean tls = Stream.of("key-store", "certificate", "bundle")
                .anyMatch(key -> environment.containsProperty("server.ssl." + key));
        return URI.create((tls ? "https://" : "http://") + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + environment.getRequiredProperty("local.server.port"));
    }

    /** Returns an admin key, if the service has one. */
    public Optional<String> adminKey() {
        return Keys.split(context.getBean(ServiceProperties.class).auth().keys().admin()).stream()
                .findFirst();
    }

    @Override
    public void close() {
        context.close();
    }
}
