package dev.regretless.follow;

import dev.regretless.follow.http.ServiceAddress;
import dev.regretless.follow.http.ServiceClient;
import dev.regretless.input.Names;
import dev.regretless.state.BadStateException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/** What a follower asks its service: for weights, and for the names of the models. */
public final class Upstream {

    private final ServiceClient service;

    public Upstream(ServiceAddress service) {
        this.service = new ServiceClient(service);
    }

    /** Asks once for what has changed, and gives the answer to the copy. */
    void update(ModelCopy copy) throws IOException {
        Cursor cursor = copy.cursor();
        long asked = System.nanoTime();
        try (InputStream answer = service.open(
                "/v1/models/" + copy.name() + "/weights" + (cursor == null ? "" : "?since=" + cursor.text()))) {
            copy.take(answer, asked);
        } catch (BadStateException e) {
            throw new IOException("the answer of " + service.address() + " was not used, because " + e.getMessage(), e);
        }
    }

    /** Returns the names of the service's models. */
    public Set<String> models() throws IOException {
        try (InputStream answer = service.open("/v1/models")) {
            var names = new TreeSet<String>();
            for (Object entry : JSON.std.listFrom(answer.readAllBytes())) {
                if (!(entry instanceof Map<?, ?> model
                        && model.get("name") instanceof String name
                        && Names.isValid(name))) {
                    throw new IOException(service.address() + " lists something that is not a model");
                }
                names.add(name);
            }
            return names;
        } catch (JacksonException e) {
            throw new IOException(service.address() + " did not answer with a list of models", e);
        }
    }
}
