package dev.regretless.log.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.Log;
import dev.regretless.log.Logs;
import dev.regretless.state.BadStateException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Keeps each stream's log in its own Kafka topic. All logs share one producer and one admin client. */
public final class KafkaLogs implements Logs {

    private static final int TRIES_FOR_A_NEW_TOPIC = 5;

    private final KafkaSettings settings;
    private final String prefix;
    private @Nullable Clients clients;

    record Clients(Admin admin, Producer<byte[], byte[]> producer) {}

    public KafkaLogs(KafkaSettings settings) {
        if (!settings.topicPrefix().matches("[A-Za-z0-9_-]{1,100}")) {
            throw new IllegalArgumentException("the Kafka topic prefix must be 1 to 100 of letters, digits, _ and -");
        }
        this.settings = settings;
        this.prefix = settings.topicPrefix() + ".";
    }

    /** The clients are made on first use, since making them fails while the brokers' names do not resolve. */
    private synchronized Clients clients() throws IOException {
        if (clients == null) {
            Admin admin = call(() -> Admin.create(settings.admin()));
            try {
                var bytes = new ByteArraySerializer();
                clients = new Clients(admin, call(() -> new KafkaProducer<>(settings.producer(), bytes, bytes)));
            } catch (IOException e) {
                admin.close(Duration.ZERO);
                throw e;
            }
        }
        return clients;
    }

    @Override
    public void create(String stream) throws IOException {
        Admin admin = clients().admin;
        var topic = new NewTopic(prefix + stream, 1, (short) settings.replicas()).configs(settings.topic());
        try {
            unless(
                    TopicExistsException.class,
                    () -> admin.createTopics(List.of(topic)).all().get());
        } catch (IOException e) {
            String failed = "the topic " + topic.name() + " cannot be created. " + e.getMessage();
            if (e.getCause() instanceof AuthorizationException) {
                throw new Refusal(
                        Reason.LIMIT,
                        failed + " The service needs the right to create topics under regretless.kafka.topic-prefix");
            } else if (e.getCause() instanceof InvalidReplicationFactorException) {
                // The other brokers may be about to start, so this is worth trying again.
                throw new IOException(failed + " See regretless.kafka.replicas", e);
            } else if (e.getCause() instanceof PolicyViolationException
                    || e.getCause() instanceof InvalidConfigurationException
                    || e.getCause() instanceof InvalidRequestException) {
                throw new Refusal(
                        Reason.LIMIT,
                        failed + " It asked for " + settings.replicas() + " replicas (regretless.kafka.replicas) and "
                                + topic.configs()
                                + ". Change one with regretless.kafka.topic.NAME, or leave it out with an"
                                + " empty value. max.message.bytes follows regretless.limits.record");
            }
            throw e;
        }
        awaitKnown(stream);
    }

    /**
     * A busy broker learns of a new topic seconds after its creation. A pod that opened it before would find it
     * missing.
     */
    private void awaitKnown(String stream) throws IOException {
        for (int tries = 1; ; tries++) {
            try {
                open(stream).close();
                return;
            } catch (BadStateException unknownSoFar) {
                if (tries == TRIES_FOR_A_NEW_TOPIC) {
                    throw new IOException("the brokers do not know " + describe(stream) + " yet", unknownSoFar);
                }
            }
        }
    }

    @Override
    public Log open(String stream) throws IOException {
        var log = new KafkaLog(new TopicPartition(prefix + stream, 0), clients(), settings);
        log.identity();
        return log;
    }

    @Override
    public Set<String> list() throws IOException {
        Admin admin = clients().admin;
        return call(() -> admin.listTopics().names().get()).stream()
                .filter(topic -> topic.startsWith(prefix))
                .map(topic -> topic.substring(prefix.length()))
                .collect(Collectors.toSet());
    }

    @Override
    public String describe(String stream) {
        return "the topic " + prefix + stream;
    }

    @Override
    public void delete(String stream) throws IOException {
        Admin admin = clients().admin;
        unless(
                UnknownTopicOrPartitionException.class,
                () -> admin.deleteTopics(List.of(prefix + stream)).all().get());
    }

    @Override
    public synchronized void close() {
        if (clients != null) {
            clients.producer.close(settings.timeout());
            clients.admin.close(Duration.ZERO);
        }
    }

    /** Runs the call, and passes over the expected exception. */
    static void unless(Class<? extends Exception> expected, Callable<?> work) throws IOException {
        try {
            call(work);
        } catch (IOException e) {
            if (!expected.isInstance(e.getCause())) {
                throw e;
            }
        }
    }

    static <T> T call(Callable<T> work) throws IOException {
        try {
            return work.call();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (Exception e) {
            throw failure(e instanceof ExecutionException ? requireNonNullElse(e.getCause(), e) : e);
        }
    }

    static IOException failure(Throwable cause) {
        Throwable root =
                Stream.iterate(cause, Objects::nonNull, Throwable::getCause).reduce(cause, (outer, inner) -> inner);
        String detail = cause.getCause() == null ? "" : " (" + root.getMessage() + ")";
        return new IOException("Kafka: " + cause.getMessage() + detail, cause);
    }
}
