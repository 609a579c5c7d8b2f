package dev.regretless.cli;

import dev.regretless.engine.Verifier;
import dev.regretless.log.file.DataDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code regretless verify}. */
@Command(
        name = "verify",
        description = "Check a stopped service's data directory, and say what can be recovered and how.")
final class VerifyCommand extends Subcommand {
    @Parameters(paramLabel = "DIR")
    Path path = Path.of("");

    @Override
    public Integer call() throws IOException {
        require(
                Files.isDirectory(path.resolve("logs")) || Files.isDirectory(path.resolve("snapshots")),
                path + " is not a data directory");
        // Turn logging off, because the report repeats everything that recovery would log.
        java.util.logging.LogManager.getLogManager().reset();
        try (DataDirectory directory = DataDirectory.open(path)) {
            Set<String> cuts = new CopyOnWriteArraySet<>();
            boolean sound = Verifier.verify(directory.inspect(cuts::add), directory.snapshots(), out()::println);
            cuts.forEach(cut -> out().println("The next start will report: " + cut));
            return sound && cuts.isEmpty() ? 0 : 1;
        }
    }
}
