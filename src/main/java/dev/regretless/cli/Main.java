package dev.regretless.cli;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The entry point. It exits with 0, with 1 for bad data or a failure, and with 2 for a wrong call. */
@Command(
        name = "regretless",
        description = "A streaming click-through-rate service.",
        subcommands = {
            ServeCommand.class,
            DemoCommand.class,
            ReplayCommand.class,
            ExperimentCommand.class,
            VerifyCommand.class,
            FormatCommand.class
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {

        System.exit(commandLine().execute(arguments));
    }

    public static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((mistake, arguments) -> {
                    CommandLine command = mistake.getCommandLine();
                    command.getErr().println("regretless: " + mistake.getMessage());
                    CommandLine.UnmatchedArgumentException.printSuggestions(mistake, command.getErr());
                    if (arguments.length == 0) {
                        command.usage(command.getErr());
                    } else {
                        command.getErr()
                                .println("See " + command.getCommandSpec().qualifiedName() + " --help.");
                    }
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof IOException || failure instanceof InvalidInputException)) {
                        throw failure;
                    }
                    command.getErr().println("regretless: " + describe(failure));
                    return 1;
                });
    }

    private static String describe(Exception failure) {
        String cause = failure instanceof NoSuchFileException
                ? ": there is no such file or directory"
                : failure instanceof AccessDeniedException ? ": permission denied" : "";
        return UserText.printable(requireNonNullElse(failure.getMessage(), failure.toString())) + cause;
    }
}
