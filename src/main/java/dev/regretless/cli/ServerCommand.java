package dev.regretless.cli;

import dev.regretless.server.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** A command that starts the service. */
abstract class ServerCommand extends Subcommand {
    @Option(names = "--port", paramLabel = "PORT", description = "The port to listen on (8080); 0 takes a free one.")
    @Nullable
    Integer port;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Where logs and snapshots go (./data; for demo, a temporary directory).")
    @Nullable
    String dataDir;

    @CommandLine.Unmatched
    List<String> properties = new ArrayList<>();

    /** Starts the service and waits for its models. Returns empty if it cannot start; Spring has then logged why. */
    final Optional<Server> start(Map<String, Object> defaults) throws IOException {
        for (String property : properties) {
            if (!property.matches("(?s)--[^.=]+\\.[^=]+=.*")) {
                throw new CommandLine.UnmatchedArgumentException(command(), List.of(property));
            }
        }
        var arguments = new ArrayList<>(properties);
        Stream.ofNullable(port).forEach(given -> arguments.add("--server.port=" + given));
        Stream.ofNullable(dataDir).forEach(given -> arguments.add("--regretless.data-dir=" + given));
        Server server;
        try {
            server = Server.start(arguments, defaults);
        } catch (RuntimeException reported) {
            return Optional.empty();
        }
        return Optional.of(server.awaitReady());
    }
}
