package dev.regretless.server;

import dev.regretless.input.Options;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Refuses to start with a variable that is nearly the name of a setting, since Spring would pass over it. Variables
 * that are not near one may be somebody else's, such as those that Kubernetes adds for a Service named regretless.
 */
final class EnvironmentCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    private static final String PREFIX = "REGRETLESS";
    private static final int NEAR = 2;
    private static final Pattern OF_KUBERNETES = Pattern.compile(".*_(SERVICE_HOST|SERVICE_PORT.*|PORT(_\\d+_.*)?)");

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        context.getEnvironment().getSystemEnvironment().keySet().forEach(EnvironmentCheck::check);
    }

    static void check(String variable) {
        String given = plain(variable);
        List<String> names = namesIn(PREFIX, ServiceProperties.class).toList();
        if (OF_KUBERNETES.matcher(variable).matches()
                || names.stream()
                        .anyMatch(name ->
                                plain(name).equals(given) || (name.endsWith("_") && given.startsWith(plain(name))))) {
            return;
        }
        names.stream()
                .filter(name -> isNear(given, name))
                .min(Comparator.comparingInt(name -> Options.distance(given, plain(name))))
                .ifPresent(name -> {
                    throw new StartRefused(
                            "The environment variable " + variable + " is no setting.",
                            "Spell it " + name + (name.endsWith("_") ? "…" : "") + ", or remove it.");
                });
    }

    /** It is misspelt, or has lost the setting's first group, as in {@code REGRETLESS_KEYS_ADMIN}. */
    private static boolean isNear(String given, String name) {
        String wanted = plain(name);
        String compared = name.endsWith("_") ? given.substring(0, Math.min(given.length(), wanted.length())) : given;
        return Options.distance(compared, wanted) <= NEAR
                || given.equals(plain(name.replaceFirst("_[^_]+_(?=.)", "_")));
    }

    /** The name of a setting that has keys of the operator's choice ends with an underscore. */
    private static Stream<String> namesIn(String prefix, Class<?> group) {
        return Stream.of(group.getRecordComponents()).flatMap(member -> {
            String name = prefix + "_" + member.getName().toUpperCase(Locale.ROOT);
            return member.getType().isRecord()
                    ? namesIn(name, member.getType())
                    : Stream.of(member.getType() == Map.class ? name + "_" : name);
        });
    }

    /** Without what Spring allows between words, or the index of a list's member. */
    private static String plain(String name) {
        return name.toUpperCase(Locale.ROOT).replaceAll("_\\d+_?$|[_.-]", "");
    }
}
