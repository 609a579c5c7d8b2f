package dev.regretless.service;

import dev.regretless.engine.LiveModel;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Summary;
import org.jspecify.annotations.Nullable;

/** What is known about a model at one moment. */
public sealed interface ModelReport {
    /** A model that this process can serve. */
    record Serving(String name, ModelStatus status, Summary summary) implements ModelReport {
        static Serving of(LiveModel live) {
            Model model = live.model();
            return new Serving(
                    live.name(), model.status(), Summary.of(model, live.regret().latest()));
        }
    }

    /**
     * A model that this process cannot serve.
     *
     * @param failure why it has stopped, or null if it is still loading
     */
    record NotServing(String name, @Nullable String failure) implements ModelReport {}
}
