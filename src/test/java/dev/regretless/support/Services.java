package dev.regretless.support;

import dev.regretless.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Services in the test's own process. */
public final class Services {
    private Services() {}

    public static Server start(Path data, String... properties) throws IOException {
        var arguments = new ArrayList<>(List.of("--server.port=0", "--regretless.data-dir=" + data));
        Stream.of(properties).forEach(property -> arguments.add("--" + property));
        return Server.start(arguments, Map.of("regretless.memory-budget", "64GB", "server.shutdown", "immediate"))
                .awaitReady();
    }
}
