package dev.regretless.cli;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Spec;

/** The base class of the commands. It provides their output streams and reports usage errors. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    CommandLine.Model.@Nullable CommandSpec spec;

    final CommandLine command() {
        return requireNonNull(spec).commandLine();
    }

    final PrintWriter out() {
        return command().getOut();
    }

    final PrintWriter err() {
        return command().getErr();
    }

    final void require(boolean condition, String otherwise) {
        if (!condition) {
            throw usageError(otherwise);
        }
    }

    final CommandLine.ParameterException usageError(String reason) {
        return new CommandLine.ParameterException(command(), reason);
    }
}
