package dev.regretless.log.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.net.httpserver.HttpServer;
import dev.regretless.support.FakePod;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3StoreTest {
    @Test
    void aConnectionThatDropsIsAFailureAndNotAShorterObject(@TempDir Path staging) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 1000);
            exchange.getResponseBody().write(new byte[500]);
            exchange.getResponseBody().flush();
            throw new IOException("the server closes the connection");
        });
        server.start();
        var endpoint = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        try (var store = new S3Store(new S3Settings("bucket", "", "us-east-1", endpoint, "a", "b", 5 << 20), staging);
                InputStream object = store.open("m", "snapshot")) {
            assertThatIOException()
                    .isThrownBy(object::readAllBytes)
                    .withMessageMatching(".*(500 bytes before|Premature EOF).*");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void deletingWhatIsNotThereSucceedsWhereTheStoreAnswers404(@TempDir Path staging) throws IOException {
        try (var google = new FakePod();
                var store = new S3Store(
                        new S3Settings("bucket", "", "us-east-1", google.address(), "a", "b", 5 << 20), staging)) {
            google.answer(method -> new FakePod.Answer(404, "<Error><Code>NoSuchKey</Code></Error>"));
            store.delete("m", "gone");
            assertThat(google.requests()).containsExactly("DELETE /bucket/m/gone");
            google.answer(method -> new FakePod.Answer(404, "<Error><Code>NoSuchBucket</Code></Error>"));
            assertThatIOException().isThrownBy(() -> store.delete("m", "gone"));
        }
    }

    /** The checksum is the MD5 of "abc" from RFC 1321, in Base64. */
    @Test
    void anUploadHasTheChecksumThatObjectLockAsksFor(@TempDir Path staging) throws IOException {
        var checksums = new CopyOnWriteArrayList<String>();
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            checksums.add(exchange.getRequestHeaders().getFirst("Content-MD5"));
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
        var endpoint = URI.create("http://127.0.0.1:" + server.getAddress().getPort());

        try (var store = new S3Store(new S3Settings("bucket", "", "us-east-1", endpoint, "a", "b", 5 << 20), staging)) {
            store.commit("m", "snapshot", Files.writeString(store.stage(), "abc"));
        } finally {
            server.stop(0);
        }
        assertThat(checksums).containsExactly("kAFQmDzST7DWlj99KOF/cg==");
    }
}
