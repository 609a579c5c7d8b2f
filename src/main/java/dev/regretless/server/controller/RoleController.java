package dev.regretless.server.controller;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.regretless.follow.ServedModels;
import dev.regretless.follow.sidecar.FollowedModels;
import dev.regretless.server.filter.Access;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Tells a caller with any valid key what it may do. A follower also says whom it follows. */
@RestController
class RoleController {
    private final Access access;
    private final ServedModels models;

    /** The JSON of the answer. */
    record Roles(
            List<String> roles,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String follows) {}

    RoleController(Access access, ServedModels models) {
        this.access = access;
        this.models = models;
    }

    @GetMapping("/v1/role")
    Roles roles(HttpServletRequest request) {
        return new Roles(
                access.rolesOf(request),
                models instanceof FollowedModels followed ? followed.service().root() : null);
    }
}
