package dev.regretless.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.server.Server;
import dev.regretless.state.FormatLevel;
import dev.regretless.support.Cli;
import dev.regretless.support.FakePod;
import dev.regretless.support.ServiceProcess;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatCommandTest {
    private static final int NEWEST = FormatLevel.NEWEST.number();
    private static final String RAISE = "PUT /v1/format {\"level\":" + NEWEST + "}";

    private static FakePod.Answer levels(int level, int supported) {
        return new FakePod.Answer(200, "{'level':" + level + ",'supported':" + supported + "}");
    }

    /** A pod of this release in a deployment that has not been raised. */
    private static FakePod upgraded(FakePod pod) {
        pod.answer(method -> levels(method.equals("PUT") ? NEWEST : NEWEST - 1, NEWEST));
        return pod;
    }

    /** The first release answers 404, or 403 to a key that is not an admin's. Later ones say what they support. */
    @ParameterizedTest
    @ValueSource(ints = {200, 401, 403, 404, 503})
    void onePodThatIsNotKnownToSupportTheLevelKeepsItFromBeingRaised(int status) throws IOException {
        try (var pod = upgraded(new FakePod());
                var old = new FakePod()) {
            old.answer(method -> status == 200 ? levels(NEWEST - 1, NEWEST - 1) : new FakePod.Answer(status, "{}"));

            Cli run = Cli.run("format", "--raise", "--server", pod.address(), "--server", old.address());

            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err()).contains("not every pod", old.address() + " ").doesNotContain(pod.address() + " ");
            assertThat(pod.requests()).containsExactly("GET /v1/format");
            assertThat(old.requests()).containsExactly("GET /v1/format");
        }
    }

    @Test
    void aLevelThatIsRaisedAlreadyNeedsNoWaitAndEachPodCanBeShown(@TempDir Path data) throws IOException {
        try (Server server = Services.start(data);
                var starting = new FakePod()) {
            starting.answer(method -> new FakePod.Answer(503, "{'detail':'recovering'}"));

            assertThat(Cli.run("format", "--raise", "--server", starting.address(), "--server", server.address())
                            .out())
                    .contains("at format level " + NEWEST);
            assertThat(Cli.run("format", "--server", server.address()).status()).isZero();
            Cli shown = Cli.run("format", "--server", starting.address(), "--server", server.address());
            assertThat(shown.status()).isEqualTo(1);
            assertThat(shown.out().lines())
                    .containsExactly(
                            starting.address() + " answered 503: recovering",
                            server.address() + " is at level " + NEWEST + " and supports " + NEWEST);
        }
    }

    /** A hosts file stands for the headless Service. Only Linux has a second loopback address by default. */
    @Test
    @EnabledOnOs(OS.LINUX)
    @Tag("slow")
    void itWaitsUntilTheLastOldPodHasLeftTheAddressesOfAName(@TempDir Path directory) throws Exception {
        Path hosts = Files.writeString(directory.resolve("hosts"), "127.0.0.1 pods\n127.0.0.2 pods\n");
        try (var pod = upgraded(new FakePod());
                var old = new FakePod("127.0.0.2", pod.address().getPort())) {
            Process hook = new ProcessBuilder(
                            ServiceProcess.JAVA,
                            "-Djdk.net.hosts.file=" + hosts,
                            "-cp",
                            System.getProperty("java.class.path"),
                            Main.class.getName(),
                            "format",
                            "--raise",
                            "--wait=25",
                            "--every-address",
                            "--server=http://pods:" + pod.address().getPort())
                    .redirectErrorStream(true)
                    .start();
            try {
                await().atMost(Duration.ofMinutes(1)).until(() -> old.requests().size() >= 3 || !hook.isAlive());
                assertThat(pod.requests()).isNotEmpty().doesNotContain(RAISE);

                Files.writeString(hosts, "127.0.0.1 pods\n");
                String output = new String(hook.getInputStream().readAllBytes(), UTF_8);

                assertThat(hook.waitFor()).as(output).isZero();
                assertThat(output).containsOnlyOnce(old.address() + " answered 404");
                assertThat(pod.requests()).containsOnlyOnce(RAISE);
            } finally {
                hook.destroyForcibly();
            }
        }
    }

    @Test
    void aRaiseHasNotSucceededWhileAModelCannotFollowIt() throws IOException {
        try (var pod = new FakePod()) {
            pod.answer(method -> method.equals("PUT")
                    ? new FakePod.Answer(503, "{'detail':'no heap for a copy'}")
                    : new FakePod.Answer(200, "{'level':%d,'supported':%<d,'modelsBehind':['ads']}".formatted(NEWEST)));

            Cli run = Cli.run("format", "--raise", "--server", pod.address());

            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err()).contains("no heap for a copy");
        }
    }
}
