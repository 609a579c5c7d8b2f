package dev.regretless.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** A pod of some other release, on loopback. It records each request, and gives whatever answer it was last told to. */
public final class FakePod implements AutoCloseable {
    private final HttpServer server;
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private volatile Function<String, Answer> answers = method -> new Answer(404, "{'detail':'no such route'}");

    /** A status, and JSON with single quotes. */
    public record Answer(int status, String json) {}

    public FakePod() throws IOException {
        this("127.0.0.1", 0);
    }

    public FakePod(String host, int port) throws IOException {
        server = HttpServer.create(new InetSocketAddress(host, port), 0);
        server.createContext("/", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            Answer answer = answers.apply(exchange.getRequestMethod());
            requests.add((exchange.getRequestMethod() + " " + exchange.getRequestURI() + " " + body).strip());
            byte[] bytes = Rows.json(answer.json).getBytes(UTF_8);
            exchange.sendResponseHeaders(answer.status, bytes.length);
            exchange.getResponseBody().write(bytes);
            exchange.close();
        });
        server.start();
    }

    public void answer(Function<String, Answer> byMethod) {
        answers = byMethod;
    }

    /** The method, path and body of each request so far. */
    public List<String> requests() {
        return List.copyOf(requests);
    }

    public URI address() {
        return URI.create("http://" + server.getAddress().getHostString() + ":"
                + server.getAddress().getPort());
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
