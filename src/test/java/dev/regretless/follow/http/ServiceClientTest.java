package dev.regretless.follow.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServiceClientTest {

    private HttpServer server;
    private ServiceClient client;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 2);
            exchange.getResponseBody().write('o');
            exchange.getResponseBody().flush();
            if (exchange.getRequestURI().getPath().equals("/whole")) {
                exchange.getResponseBody().write('k');
                exchange.close();
            }
        });
        server.start();
        client = new ServiceClient(ServiceAddress.of(
                URI.create("http://127.0.0.1:" + server.getAddress().getPort()), null));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private byte[] get(String path, Duration patience) throws IOException {
        return client.send(
                new ServiceClient.Call("POST", path, "text/plain", new byte[0], null),
                System.nanoTime() + patience.toNanos());
    }

    /** On two cores the JDK starts a thread for each task of the common pool, and on more it waits for that pool. */
    @Test
    void callsNeedNoThreadOfTheCommonPool() throws IOException {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long before = threads.getTotalStartedThreadCount();
        for (int call = 0; call < 60; call++) {
            assertThat(get("/whole", Duration.ofMinutes(1))).containsExactly('o', 'k');
        }

        assertThat(threads.getTotalStartedThreadCount() - before).isLessThan(50);
    }

    @Test
    void aBodyThatStallsEndsAtTheDeadline() {
        assertThatThrownBy(() -> get("/half", Duration.ofMillis(500)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("did not answer in time");
    }
}
