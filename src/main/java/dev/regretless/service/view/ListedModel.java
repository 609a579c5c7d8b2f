package dev.regretless.service.view;

import dev.regretless.engine.LiveModel;
import org.jspecify.annotations.Nullable;

/** An entry in the list of models. */
public sealed interface ListedModel permits ModelView, ListedModel.NotServing {
    /**
     * A model of which little is known, because this process cannot serve it.
     *
     * @param status {@code loading} or {@code failed}
     * @param reason why it has failed, if it has
     */
    record NotServing(String name, String status, @Nullable String reason) implements ListedModel {}

    static ListedModel of(LiveModel live) {
        LiveModel.Health health = live.health();
        return health.serving()
                ? ModelView.of(live)
                : new NotServing(live.name(), health.failure() == null ? "loading" : "failed", health.failure());
    }
}
