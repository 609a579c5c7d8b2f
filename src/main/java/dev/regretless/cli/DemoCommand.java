package dev.regretless.cli;

import dev.regretless.cli.client.PatientCalls;
import dev.regretless.cli.demo.AdServer;
import dev.regretless.cli.demo.HttpReports;
import dev.regretless.cli.demo.TopicReports;
import dev.regretless.log.kafka.TopicWriter;
import dev.regretless.server.Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code regretless demo}. */
@Command(name = "demo", description = "Run the service with a simulated ad server whose true click rates are known.")
final class DemoCommand extends ServerCommand {

    @Option(names = "--rate", paramLabel = "N", description = "Auctions a second (300).")
    int rate = 300;

    @Option(
            names = "--server",
            paramLabel = "URL",
            description = "Send the traffic to a running service, with the admin key in REGRETLESS_KEY.")
    @Nullable
    URI remote;

    @Option(
            names = "--kafka",
            paramLabel = "BROKERS",
            description = "Report through topics there. With --server, that service needs them as its connection demo.")
    @Nullable
    String brokers;

    @Override
    public Integer call() throws IOException, InterruptedException {
        require(rate > 0, "--rate must be above 0");
        PatientCalls client;
        if (remote == null) {
            Path scratch = Server.temporaryDirectory();
            var defaults = new HashMap<String, Object>(Map.of("regretless.data-dir", scratch.toString()));
            Stream.ofNullable(brokers)
                    .forEach(given -> defaults.put("regretless.connections.demo.bootstrap-servers", given));
            Optional<Server> server = start(defaults);
            if (server.isEmpty()) {
                return 1;
            }
            client = new PatientCalls(server.get().address(), server.get().adminKey());
        } else {
            client = PatientCalls.of(remote);
        }
        var adServer = new AdServer(
                client, brokers == null ? new HttpReports(client) : new TopicReports(new TopicWriter(brokers)), out());
        adServer.createModels();
        out().printf(
                        "Regretless is ready at %1$s%n%n  Console  %1$s/%n  Model    %1$s/v1/models/ads%n"
                                + "  API      %1$s/swagger-ui.html%n  Metrics  %1$s/actuator/prometheus%n%n"
                                + "A simulated ad server is running %2$d auctions a second. Stop it with Ctrl-C.%n",
                        client.address(), rate);
        adServer.run(rate);
        return 0;
    }
}
