package dev.regretless.client;

import static java.util.Objects.requireNonNull;

import dev.regretless.follow.Copies;
import dev.regretless.follow.ModelCopy;
import dev.regretless.follow.Upstream;
import dev.regretless.follow.WeightsPoller;
import dev.regretless.follow.http.ServiceAddress;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Names;
import dev.regretless.input.UserText;
import dev.regretless.threads.Latches;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one Regretless service. Make one for the process, and close it when the process ends.
 *
 * <pre>{@code
 * try (var regretless = RegretlessClient.builder(URI.create("http://localhost:8080")).key(key).build()) {
 *     Model ads = regretless.follow("ads");
 *     Prediction best = ads.rank(context, candidates).get(0);
 *     ads.impression("i-1", context, best);
 *     ads.click("i-1");
 * }
 * }</pre>
 *
 * <p>It logs through {@link System.Logger}, under names that begin with {@code dev.regretless}.
 */
public final class RegretlessClient implements AutoCloseable {
    private static final Duration FIRST_COPY = Duration.ofSeconds(30);
    private static final Duration LAST_FLUSH = Duration.ofSeconds(5);

    private final Calls calls;
    private final Upstream upstream;
    private final Copies copies = new Copies();
    private final Duration timeout;
    private final long bufferBytes;
    private final Map<String, Reporter> reporters = new ConcurrentHashMap<>();
    private final Map<String, WeightsPoller> pollers = new ConcurrentHashMap<>();
    private boolean closed;

    private RegretlessClient(Builder builder) {
        this.calls = new Calls(ServiceAddress.of(builder.url, builder.key));
        this.upstream = new Upstream(
                ServiceAddress.of(builder.url, builder.followKey == null ? builder.key : builder.followKey));
        this.timeout = builder.timeout;
        this.bufferBytes = builder.bufferBytes;
    }

    /**
     * Begins to describe a client.
     *
     * @param url the service's address, such as {@code http://localhost:8080}
     * @return a builder with the defaults
     */
    public static Builder builder(URI url) {
        return new Builder(url);
    }

    /**
     * Returns a model that scores over HTTP. This makes no call.
     *
     * @param name the model's name
     * @return the model, to be kept
     * @throws IllegalArgumentException if no model can have that name
     */
    public synchronized Model model(String name) {
        return new Model(name, reporter(name), new RemoteScoring(calls, name, timeout, Asking.USUAL), null, Map.of());
    }

    /**
     * Returns a model that scores in this process, with a copy of the weights that is kept about a second behind the
     * service's. If the service is gone, scoring goes on with the last copy, and {@link Status#staleness} grows.
     *
     * <p>This waits up to 30 seconds, until the first copy has come or a few tries have failed. While there is no copy,
     * or the service has a learner that is newer than this client, the model scores over HTTP and {@link
     * Status#followProblem} says why.
     *
     * @param name the model's name
     * @return the model, to be kept
     * @throws IllegalArgumentException if no model can have that name
     */
    public Model follow(String name) {
        Reporter reporter;
        WeightsPoller poller;
        synchronized (this) {
            reporter = reporter(name);
            poller = pollers.computeIfAbsent(name, first -> WeightsPoller.start(new ModelCopy(name, copies), upstream));
        }
        Latches.reached(poller.settled(), FIRST_COPY);
        return new Model(name, reporter, new RemoteScoring(calls, name, timeout, Asking.USUAL), poller, Map.of());
    }

    private Reporter reporter(String name) {
        if (closed) {
            throw new IllegalStateException("the client is closed");
        } else if (!Names.isValid(name)) {
            throw new IllegalArgumentException(
                    "a model's name is 1 to 64 of a-z, 0-9, _ and -, unlike " + UserText.quote(name));
        }
        return reporters.computeIfAbsent(name, first -> Reporter.start(calls, name, bufferBytes));
    }

    /**
     * Waits until every report that was accepted before this call has been delivered or counted as lost.
     *
     * @param wait the longest to wait
     * @return false if some are still waiting
     */
    public boolean flush(Duration wait) {
        long deadline = System.nanoTime() + TimeUnit.NANOSECONDS.convert(wait);
        List<BooleanSupplier> flushes = reporters.values().stream()
                .map(reporter -> reporter.buffer().flush(deadline))
                .toList();
        return flushes.stream().allMatch(BooleanSupplier::getAsBoolean);
    }

    /**
     * Stops following, and waits up to five seconds for the reports. Those that are left are counted and logged as
     * lost.
     */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        pollers.values().forEach(WeightsPoller::close);
        flush(LAST_FLUSH);
        reporters.values().forEach(Reporter::close);
    }

    /** The settings of a client. Unlike the client, it is for one thread. */
    public static final class Builder {
        private static final long LEAST_BUFFER_BYTES = 1024;

        private final URI url;
        private @Nullable String key;
        private @Nullable String followKey;
        private Duration timeout = Duration.ofSeconds(2);
        private long bufferBytes = 32 << 20;

        private Builder(URI url) {
            this.url = requireNonNull(url, "url");
        }

        /**
         * Sets the key for all calls. Reports need the role {@code update}, and following needs {@code follow}.
         *
         * @param key the key, or null for a service that has none
         * @return this builder
         */
        public Builder key(@Nullable String key) {
            this.key = key;
            return this;
        }

        /**
         * Sets another key for following, where no one key has both roles.
         *
         * @param key a key with the role {@code follow}, or null to use the one for all calls
         * @return this builder
         */
        public Builder followKey(@Nullable String key) {
            this.followKey = key;
            return this;
        }

        /**
         * Sets how long a prediction over HTTP may take. The default is two seconds.
         *
         * @param timeout a time above 0
         * @return this builder
         */
        public Builder timeout(Duration timeout) {
            if (timeout.isNegative() || timeout.isZero()) {
                throw new IllegalArgumentException("the timeout must be above 0");
            }
            this.timeout = timeout;
            return this;
        }

        /**
         * Sets how much heap each model's undelivered reports may take. The default is 32 MiB.
         *
         * @param bytes at least 1,024
         * @return this builder
         */
        public Builder bufferBytes(long bytes) {
            if (bytes < LEAST_BUFFER_BYTES) {
                throw new IllegalArgumentException("the buffer must have at least " + LEAST_BUFFER_BYTES + " bytes");
            }
            this.bufferBytes = bytes;
            return this;
        }

        /**
         * Makes the client. This makes no call, so it works while the service is down.
         *
         * @return the client
         * @throws IllegalArgumentException if the address or a key is malformed
         */
        public RegretlessClient build() {
            try {
                return new RegretlessClient(this);
            } catch (InvalidInputException e) {
                throw new IllegalArgumentException(e.getMessage(), e);
            }
        }
    }
}
