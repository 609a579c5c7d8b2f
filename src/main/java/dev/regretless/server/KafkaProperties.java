package dev.regretless.server;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.Environment;

/**
 * Binds Kafka's own client properties. Spring would take the {@code ${file:/path:key}} of a Kafka config provider for
 * its own placeholder with a default, so those are left for Kafka. Kafka also refuses an OAuth endpoint or file unless
 * a system property allows it. Those that the operator has put in these settings are allowed.
 */
final class KafkaProperties extends AbstractBindHandler {

    private static final String PROVIDERS = "config.providers";
    private static final String URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";
    private static final String FILES = "org.apache.kafka.sasl.oauthbearer.allowed.files";
    private static final Pattern NAME = Pattern.compile("regretless\\.(kafka|connections[.\\[].+)\\.properties");
    /** An operator who has set one has said all that is allowed. */
    private static final List<String> GIVEN = Stream.of(URLS, FILES)
            .filter(name -> System.getProperty(name) != null)
            .toList();

    private final Environment environment;

    KafkaProperties(BindHandler parent, Environment environment) {
        super(parent);
        this.environment = environment;
    }

    @Override
    public @Nullable Object onSuccess(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
        if (!(result instanceof Map<?, ?> resolved)
                || !NAME.matcher(name.toString()).matches()) {
            return super.onSuccess(name, target, context, result);
        }
        var client = new HashMap<String, String>();
        resolved.forEach((key, value) -> client.put(String.valueOf(key), String.valueOf(value)));
        Map<String, String> written = new Binder(context.getSources())
                .bind(name, Bindable.mapOf(String.class, String.class))
                .get();
        if (!client.containsKey(PROVIDERS) && written.values().stream().anyMatch(value -> value.contains("${file:"))) {
            client.put(PROVIDERS, "file");
            client.put(PROVIDERS + ".file.class", "org.apache.kafka.common.config.provider.FileConfigProvider");
        }
        List<String> providers =
                List.of(client.getOrDefault(PROVIDERS, "").strip().split("\\s*,\\s*", -1));
        written.forEach((key, value) -> {
            String escaped = providers.stream()
                    .reduce(value, (text, alias) -> text.replace("${" + alias + ":", "\\${" + alias + ":"));
            if (!escaped.equals(value)) {
                client.put(key, environment.resolvePlaceholders(escaped));
            }
        });
        client.forEach((key, value) -> {
            if (key.matches("sasl\\.oauthbearer\\..*(endpoint\\.url|\\.file)")) {
                allow(key.endsWith("url") ? URLS : FILES, value);
            }
        });
        return super.onSuccess(name, target, context, client);
    }

    private static void allow(String property, String value) {
        if (!GIVEN.contains(property)) {
            System.getProperties().merge(property, value, (others, added) -> others + "," + added);
        }
    }
}
