package dev.regretless.log.kafka;

import dev.regretless.log.Topic;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.security.auth.login.LoginException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;

/** Names the cause of a failure to read a topic, in words that give away no broker and no credential. */
final class KafkaFaults {

    /** The first that is among the causes of a failure holds. The clients wrap most of them in another. */
    private static final List<Map.Entry<Class<? extends Throwable>, String>> REFUSALS = List.of(
            Map.entry(TopicAuthorizationException.class, "its login may not describe and read the topic"),
            Map.entry(GroupAuthorizationException.class, "its login may not read the consumer group"),
            Map.entry(AuthorizationException.class, "its login lacks a right"),
            Map.entry(SslAuthenticationException.class, "the TLS handshake fails"),
            Map.entry(UnsupportedSaslMechanismException.class, "the brokers do not offer its SASL mechanism"),
            Map.entry(AuthenticationException.class, "the brokers refuse its login"),
            Map.entry(LoginException.class, "its login module cannot be loaded, or gets no ticket or token"),
            Map.entry(ClassNotFoundException.class, "a class that its login needs is missing"),
            Map.entry(ConfigException.class, "its properties are wrong, or name a file that cannot be read"),
            Map.entry(IllegalArgumentException.class, "its login's settings cannot be read"),
            Map.entry(FileSystemException.class, "its properties name a file that cannot be read"));

    private KafkaFaults() {}

    static Topic.Unavailable of(IOException failure) {
        List<Throwable> causes = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .toList();
        // A broker's name that does not resolve is reported as a wrong property.
        boolean unresolved = String.valueOf(failure.getMessage()).contains("No resolvable bootstrap urls");
        for (Map.Entry<Class<? extends Throwable>, String> refusal : REFUSALS) {
            if (!unresolved && causes.stream().anyMatch(refusal.getKey()::isInstance)) {
                return new Topic.Unavailable(Topic.Fault.DENIED, refusal.getValue(), failure.getMessage());
            }
        }
        boolean missing = failure.getCause() instanceof UnknownTopicOrPartitionException;
        return new Topic.Unavailable(
                missing ? Topic.Fault.MISSING_TOPIC : Topic.Fault.UNREACHABLE, "", failure.getMessage());
    }
}
