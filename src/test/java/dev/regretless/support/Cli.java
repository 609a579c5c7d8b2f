package dev.regretless.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A run of the command line in the test's own process. */
public record Cli(int status, String out, String err) {
    public static Cli run(Object... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new Cli(status, out.toString(), err.toString());
    }

    public JsonNode json() {
        assertThat(status).as(err).isZero();
        return new JsonMapper().readTree(out);
    }
}
