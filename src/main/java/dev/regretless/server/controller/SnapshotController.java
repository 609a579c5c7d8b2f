package dev.regretless.server.controller;

import dev.regretless.engine.Engine;
import dev.regretless.engine.KeptSnapshots;
import dev.regretless.engine.restore.Restored;
import dev.regretless.engine.restore.SnapshotDownload;
import dev.regretless.engine.restore.Upload;
import dev.regretless.log.replica.SnapshotId;
import dev.regretless.server.http.AdminQuery;
import dev.regretless.server.http.DecompressedInput;
import dev.regretless.server.http.Profiles;
import dev.regretless.server.http.RowQuery;
import dev.regretless.server.http.Spool;
import dev.regretless.service.ModelService;
import dev.regretless.service.view.ChangedModelView;
import dev.regretless.service.view.SnapshotView;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The routes that take, list, download and upload snapshots. */
@RestController
@Profile(Profiles.LEARNS)
@RequestMapping("/v1/models/{model}")
class SnapshotController {

    private final Engine engine;
    private final ModelService models;

    SnapshotController(Engine engine, ModelService models) {
        this.models = models;
        this.engine = engine;
    }

    @PostMapping("/snapshots")
    SnapshotView take(@PathVariable String model) throws IOException {
        KeptSnapshots snapshots = engine.model(model).snapshots();
        return SnapshotView.of(snapshots.keep(), snapshots.keptUntil());
    }

    @GetMapping("/snapshots")
    List<SnapshotView> list(@PathVariable String model) throws IOException {
        KeptSnapshots snapshots = engine.model(model).snapshots();
        Map<SnapshotId, Long> keptUntil = snapshots.keptUntil();
        return snapshots.list().stream()
                .map(id -> SnapshotView.of(id, keptUntil))
                .toList();
    }

    @GetMapping("/snapshots/{id}")
    void download(
            @PathVariable String model,
            @PathVariable String id,
            @RequestParam(defaultValue = "true") String rows,
            HttpServletResponse response)
            throws IOException {
        try (SnapshotDownload snapshot = engine.model(model).snapshots().download(id, RowQuery.flag("rows", rows))) {
            response.setContentType(MediaType.APPLICATION_OCTET_STREAM_VALUE);
            snapshot.writeTo(response.getOutputStream());
        }
    }

    @PutMapping("/state")
    ResponseEntity<ChangedModelView> upload(@PathVariable String model, HttpServletRequest request) throws IOException {
        var query = new AdminQuery(request);
        long limit = engine.maxUploadBytes();
        try (var snapshot = new DecompressedInput(Spool.open(request, limit), limit)) {
            Optional<Restored> done = engine.upload(
                    model,
                    new Upload(
                            snapshot,
                            query.only(),
                            query.negativeSampleRate(),
                            models.featureCheck(model, query.force())));
            return ResponseEntity.status(done.isPresent() ? HttpStatus.OK : HttpStatus.CREATED)
                    .body(ChangedModelView.of(engine.model(model), done.orElse(null)));
        }
    }
}
