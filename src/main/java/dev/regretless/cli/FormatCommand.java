package dev.regretless.cli;

import dev.regretless.cli.client.FormatClient;
import dev.regretless.cli.client.Pods;
import dev.regretless.input.UserText;
import java.io.IOException;
import java.net.URI;
import java.security.Security;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code regretless format}. */
@Command(
        name = "format",
        sortOptions = false,
        description = "Show the level of a deployment's stored format, or raise it after an upgrade.")
final class FormatCommand extends Subcommand {
    @Option(
            names = "--server",
            paramLabel = "URL",
            required = true,
            description = "A pod, with the key in REGRETLESS_KEY. Repeat it for each pod; a load balancer hides some.")
    List<URI> servers = new ArrayList<>();

    @Option(
            names = "--every-address",
            description = "Take each address of the URL's host as a pod, as a headless Service lists them.")
    boolean everyAddress;

    @Option(
            names = "--raise",
            description = "Raise the level to this release's, if every pod supports it. This cannot be reversed.")
    boolean raise;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "How long --raise waits for every pod to support it (0).")
    int waitSeconds;

    @Override
    public Integer call() throws IOException, InterruptedException {
        require(waitSeconds >= 0, "--wait cannot be negative");
        require(raise || waitSeconds == 0, "--wait goes with --raise");
        // The JVM would otherwise go on for 30 seconds with a list of pods that lacks the newest.
        Security.setProperty("networkaddress.cache.ttl", "0");
        var format = new FormatClient(new Pods(servers, everyAddress));
        if (raise) {
            int level = format.raise(
                    Duration.ofSeconds(waitSeconds),
                    obstacle -> err().println("Waiting, because " + UserText.printable(obstacle)));
            out().println("The deployment is at format level " + level + ".");
            return 0;
        }
        List<FormatClient.Answer> answers = format.read();
        answers.forEach(answer -> out().println(UserText.printable(answer.description())));
        return answers.stream().allMatch(answer -> answer.level() > 0) ? 0 : 1;
    }
}
