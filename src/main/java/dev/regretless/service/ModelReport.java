package dev.regretless.service;

import dev.regretless.engine.LiveModel;
import dev.regretless.measure.anomaly.Period;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Summary;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known about a model at one moment. */
public sealed interface ModelReport {
    /**
     * A model that this process can serve.
     *
     * @param recent its latest minutes with examples, or null if it has had none
     * @param memoryBytes all that it holds in the heap, with its monitor
     */
    record Serving(
            String name,
            ModelStatus status,
            Summary summary,
            @Nullable Period recent,
            long memoryBytes,
            Duration staleness,
            List<SourceReport> sources)
            implements ModelReport {
        static Serving of(LiveModel live) {
            Model model = live.model();
            return new Serving(
                    live.name(),
                    model.status(),
                    Summary.of(model, live.regret().latest()),
                    live.monitor().recent().orElse(null),
                    model.status().memoryBytes()
                            + live.monitor().bytes()
                            + live.feed().bytes(),
                    live.health().staleness(),
                    SourceReport.of(live));
        }
    }

    /**
     * A model that this process cannot serve.
     *
     * @param failure why it has stopped, or null if it is still loading
     */
    record NotServing(String name, @Nullable String failure) implements ModelReport {}
}
