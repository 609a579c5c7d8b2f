package dev.regretless.server.http;

import dev.regretless.engine.Engine;
import dev.regretless.replica.SnapshotId;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Snapshots, and moving a model in or out as one. */
@RestController
@RequestMapping("/v1/models/{model}")
class SnapshotController {
    private static final Duration UPLOAD_TIME = Duration.ofHours(1);

    private final Engine engine;

    record Snapshot(String id, long version, Instant createdAt) {
        static Snapshot of(SnapshotId id) {
            return new Snapshot(id.name(), id.version(), Instant.ofEpochMilli(id.createdAt()));
        }
    }

    SnapshotController(Engine engine) {
        this.engine = engine;
    }

    @PostMapping("/snapshots")
    Snapshot take(@PathVariable String model) throws IOException {
        return Snapshot.of(engine.model(model).snapshot());
    }

    @GetMapping("/snapshots")
    List<Snapshot> list(@PathVariable String model) throws IOException {
        return engine.model(model).snapshots().stream().map(Snapshot::of).toList();
    }

    @GetMapping("/snapshots/{id}")
    void download(@PathVariable String model, @PathVariable String id, HttpServletResponse response)
            throws IOException {
        try (InputStream snapshot = engine.model(model).download(id)) {
            response.setContentType(MediaType.APPLICATION_OCTET_STREAM_VALUE);
            snapshot.transferTo(response.getOutputStream());
        }
    }

    @PutMapping("/state")
    ResponseEntity<ModelView> upload(@PathVariable String model, HttpServletRequest request) throws IOException {
        long limit = engine.memoryBudget();
        try (var snapshot = new Unzipped(new BoundedInput(request, limit, UPLOAD_TIME), limit)) {
            return ResponseEntity.status(engine.upload(model, snapshot) ? HttpStatus.CREATED : HttpStatus.OK)
                    .body(ModelView.of(engine.model(model)));
        }
    }
}
