package dev.regretless.server.controller;

import dev.regretless.follow.sidecar.FollowedModels;
import dev.regretless.server.http.Profiles;
import dev.regretless.service.view.CopyView;
import java.util.List;
import org.springframework.context.annotation.Profile;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** What a follower says of its copies. */
@RestController
@Profile(Profiles.FOLLOWS)
@RequestMapping("/v1/models")
class FollowerController {
    private final FollowedModels models;

    FollowerController(FollowedModels models) {
        this.models = models;
    }

    @GetMapping({"", "/"})
    List<CopyView> list() {
        models.requireReady();
        return models.all().stream()
                .filter(copy -> !copy.isDeleted())
                .map(copy -> CopyView.of(copy.status(), models.service()))
                .toList();
    }

    @GetMapping("/{model}")
    CopyView read(@PathVariable String model) {
        return CopyView.of(models.find(model).status(), models.service());
    }
}
