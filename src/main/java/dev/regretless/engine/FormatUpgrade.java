package dev.regretless.engine;

import dev.regretless.replica.LogFollower;
import dev.regretless.state.FormatLevel;

/** Raises the deployment's format level in the catalog, and then that of each model that is serving. */
record FormatUpgrade(Catalog catalog, LogFollower<?> catalogLog, ModelRegistry registry) {
    void raiseTo(FormatLevel level) {
        if (!catalog.level().includes(level)) {
            catalogLog.submit(Catalog.raiseFormat(level));
        }
        for (LiveModel model : registry.all()) {
            if (model.follower().isLive()) {
                model.raiseToDeploymentLevel();
            }
        }
    }
}
