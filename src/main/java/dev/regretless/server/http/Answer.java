package dev.regretless.server.http;

import dev.regretless.format.Json;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.Consumer;
import org.springframework.http.MediaType;
import tools.jackson.core.JsonGenerator;

/** A JSON object that is written straight to bytes, and sent with its length. */
final class Answer {
    private Answer() {}

    static void send(HttpServletResponse response, int expectedBytes, Consumer<JsonGenerator> members)
            throws IOException {
        var bytes = new ByteArrayOutputStream(expectedBytes);
        try (JsonGenerator json = Json.generator(bytes)) {
            json.writeStartObject();
            members.accept(json);
            json.writeEndObject();
        }
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        response.setContentLength(bytes.size());
        bytes.writeTo(response.getOutputStream());
    }
}
