package dev.regretless.follow;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.input.Names;
import dev.regretless.state.BadStateException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/**
 * The calls that a follower makes. They use {@link HttpURLConnection}, because the JDK's newer client cannot time out a
 * body that stalls halfway.
 */
public final class Upstream {
    private static final int CONNECT_MILLIS = 3000;

    /** Longer than a service waits for its log or for a snapshot before it refuses, by default. */
    private static final int SILENCE_MILLIS = 15_000;

    private static final int MAX_ERROR_BYTES = 1 << 16;

    private final ServiceAddress service;

    public Upstream(ServiceAddress service) {
        this.service = service;
    }

    /** Asks once for what has changed, and gives the answer to the copy. */
    void update(ModelCopy copy) throws IOException {
        Cursor cursor = copy.cursor();
        long asked = System.nanoTime();
        try (InputStream answer =
                get("/" + copy.name() + "/weights" + (cursor == null ? "" : "?since=" + cursor.text()))) {
            copy.take(answer, asked);
        } catch (BadStateException e) {
            throw new IOException("the answer of " + service + " was not used, because " + e.getMessage(), e);
        }
    }

    /** Returns the names of the service's models. */
    public Set<String> models() throws IOException {
        try (InputStream answer = get("")) {
            var names = new TreeSet<String>();
            for (Object entry : JSON.std.listFrom(answer.readAllBytes())) {
                if (!(entry instanceof Map<?, ?> model
                        && model.get("name") instanceof String name
                        && Names.isValid(name))) {
                    throw new IOException(service + " lists something that is not a model");
                }
                names.add(name);
            }
            return names;
        } catch (JacksonException e) {
            throw new IOException(service + " did not answer with a list of models", e);
        }
    }

    private InputStream get(String path) throws IOException {
        var call = (HttpURLConnection) service.models(path).toURL().openConnection();
        call.setConnectTimeout(CONNECT_MILLIS);
        call.setReadTimeout(SILENCE_MILLIS);
        call.setInstanceFollowRedirects(false);
        call.setUseCaches(false);
        call.setRequestProperty("Accept", "*/*");
        service.headers().forEach(call::setRequestProperty);
        int status;
        try {
            status = call.getResponseCode();
        } catch (IOException e) {
            throw new IOException("cannot reach " + service + ": " + e, e);
        }
        if (status != HttpURLConnection.HTTP_OK) {
            try (InputStream error = requireNonNullElse(call.getErrorStream(), InputStream.nullInputStream())) {
                throw new RefusedCall(service, status, error.readNBytes(MAX_ERROR_BYTES));
            }
        }
        return call.getInputStream();
    }
}
