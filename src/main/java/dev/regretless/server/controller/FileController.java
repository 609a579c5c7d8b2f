package dev.regretless.server.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.format.json.Json;
import dev.regretless.format.row.Format;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.server.http.Limits;
import dev.regretless.server.http.Profiles;
import dev.regretless.server.http.RowQuery;
import dev.regretless.server.http.Spool;
import dev.regretless.service.FileUpload;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.catalina.connector.ClientAbortException;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;

/** The route that checks and learns a file of any size. */
@RestController
@Profile(Profiles.LEARNS)
class FileController {
    private static final System.Logger LOG = System.getLogger(FileController.class.getName());
    private static final int MOST_AT_ONCE = 2;

    private final Engine engine;
    private final Limits limits;
    private final Semaphore underWay = new Semaphore(MOST_AT_ONCE);

    FileController(Engine engine, Limits limits) {
        this.engine = engine;
        this.limits = limits;
    }

    /** A caller that accepts JSON Lines gets one for each step, and stops the work by closing its connection. */
    @PostMapping("/v1/models/{model}/files")
    void take(@PathVariable String model, HttpServletRequest request, HttpServletResponse response) throws IOException {
        LiveModel live = engine.model(model);
        RowQuery.FileQuery query = RowQuery.ofFile(request);
        String lines = Format.JSONL.mediaType();
        boolean streams = String.valueOf(request.getHeader(HttpHeaders.ACCEPT)).contains(lines);
        response.setContentType(streams ? lines : MediaType.APPLICATION_JSON_VALUE);
        response.setHeader("X-Accel-Buffering", "no");
        if (!underWay.tryAcquire()) {
            throw new Refusal(Reason.BUSY, "as many files are being read as the limit, " + MOST_AT_ONCE);
        }
        try {
            var upload = new FileUpload(
                    live,
                    limits.service(),
                    query.options().ofFile(Spool.channel(request), query.name()),
                    query.reading() + request.getHeader("Idempotency-Key"),
                    streams ? report -> send(report, response) : report -> {});
            send(query.dryRun() ? upload.check() : upload.learn(), response);
        } catch (InvalidInputException | UnreadableInputException | Refusal e) {
            if (!response.isCommitted()) {
                throw e;
            }
            send(Map.of("stage", "failed", "detail", String.valueOf(e.getMessage())), response);
        } catch (ClientAbortException | AsyncRequestNotUsableException stopped) {
            LOG.log(System.Logger.Level.INFO, "The sender has stopped a file for the model " + live.name());
        } finally {
            underWay.release();
        }
    }

    private static void send(Object report, HttpServletResponse response) throws IOException {
        response.getOutputStream().write((Json.write(report) + "\n").getBytes(UTF_8));
        response.flushBuffer();
    }
}
