package dev.regretless.server;

import dev.regretless.support.Http;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A test class whose tests share one service, each with a model name of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SharedService {
    Server server;
    Http http;
    String m;

    String[] properties() {
        return new String[0];
    }

    @BeforeAll
    void start(@TempDir Path data) throws IOException {
        server = Services.start(data, properties());
        http = new Http(server.address());
    }

    @BeforeEach
    void name() {
        m = "m" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    }

    @AfterAll
    void stop() {
        server.close();
    }

    JsonNode create(String settings) {
        return http.put(m, settings).ok();
    }

    double predict(String features) {
        return http.post(m + "/predict", "{'features':" + features + "}")
                .ok()
                .path("probability")
                .asDouble();
    }
}
