package dev.regretless.cli;

import dev.regretless.server.Server;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;

/** {@code regretless serve}. */
@Command(name = "serve", description = "Run the service. Any --spring.style=property may follow.")
final class ServeCommand extends ServerCommand {

    @Override
    public Integer call() throws IOException, InterruptedException {
        Optional<Server> server = start(Map.of());
        if (server.isEmpty()) {
            return 1;
        }
        out().println("Regretless is ready at " + server.get().address());
        Thread.currentThread().join();
        return 0;
    }
}
