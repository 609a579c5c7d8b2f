package dev.regretless.engine;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.replica.Replica;
import dev.regretless.state.FormatLevel;
import java.io.IOException;
import java.util.List;

/** Raises the deployment to this release's format level: first in the catalog, and then in each model's log. */
record FormatUpgrade(Catalog catalog, Replica<?> catalogLog, ModelRegistry registry, EngineSettings settings) {
    /** A model that is not serving now, or that cannot be raised, is left to {@link #resume}. */
    synchronized void raiseTo(FormatLevel level) throws IOException {
        if (!level.includes(catalog.level())) {
            throw new Refusal(
                    Reason.CONFLICT,
                    "this deployment is at format level " + catalog.level().number() + ", which cannot be lowered");
        } else if (level == FormatLevel.NEWEST) {
            raiseCatalog();
            for (LiveModel model : behind()) {
                raise(model);
            }
        }
    }

    /** Raises the level where no pod of an older release can be running, and finishes a raise that was cut short. */
    synchronized void resume(BackgroundTasks tasks) {
        if (settings.raisesFormat() || !catalog.level().allowsRollingUpgrade()) {
            tasks.attempt("raise the format level", this::raiseCatalog);
        }
        for (LiveModel model : behind()) {
            if (tasks.isOpen()) {
                tasks.attempt("raise the format level of the model " + model.name(), () -> raise(model));
            }
        }
    }

    private void raiseCatalog() {
        if (catalog.level() != FormatLevel.NEWEST) {
            catalogLog.submit(Catalog.raiseFormat());
        }
    }

    List<LiveModel> behind() {
        return registry.all().stream()
                .filter(model -> catalog.level() == FormatLevel.NEWEST
                        && model.replica().isLive()
                        && model.level() != FormatLevel.NEWEST)
                .toList();
    }

    private void raise(LiveModel model) throws IOException {
        model.restorer().raiseFormat(settings.isCluster());
    }
}
