package dev.regretless.server.controller;

import dev.regretless.server.http.DecompressedInput;
import dev.regretless.server.http.Profiles;
import dev.regretless.server.http.RowQuery;
import dev.regretless.server.http.Spool;
import dev.regretless.service.ModelService;
import dev.regretless.service.SnapshotService;
import dev.regretless.service.view.ModelView;
import dev.regretless.service.view.SnapshotView;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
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

    private final ModelService models;
    private final SnapshotService snapshots;

    SnapshotController(ModelService models, SnapshotService snapshots) {
        this.models = models;
        this.snapshots = snapshots;
    }

    @PostMapping("/snapshots")
    SnapshotView take(@PathVariable String model) throws IOException {
        return SnapshotView.of(snapshots.take(models.find(model)));
    }

    @GetMapping("/snapshots")
    List<SnapshotView> list(@PathVariable String model) throws IOException {
        return snapshots.list(models.find(model)).stream().map(SnapshotView::of).toList();
    }

    @GetMapping("/snapshots/{id}")
    void download(
            @PathVariable String model,
            @PathVariable String id,
            @RequestParam(defaultValue = "true") String rows,
            HttpServletResponse response)
            throws IOException {
        snapshots.download(models.find(model), id, RowQuery.flag("rows", rows), () -> {
            response.setContentType(MediaType.APPLICATION_OCTET_STREAM_VALUE);
            return response.getOutputStream();
        });
    }

    @PutMapping("/state")
    ResponseEntity<ModelView> upload(@PathVariable String model, HttpServletRequest request) throws IOException {
        boolean learnerOnly = RowQuery.isLearnerOnly(request);
        long limit = snapshots.maxUploadBytes();
        try (var snapshot = new DecompressedInput(Spool.open(request, limit), limit)) {
            if (learnerOnly) {
                snapshots.uploadLearner(models.find(model), snapshot);
            }
            boolean created = !learnerOnly && snapshots.upload(model, snapshot);
            return ResponseEntity.status(created ? HttpStatus.CREATED : HttpStatus.OK)
                    .body(ModelView.of(models.report(models.find(model))));
        }
    }
}
