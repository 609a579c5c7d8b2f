package dev.regretless.migrate;

import dev.regretless.learn.auto.Auto;
import dev.regretless.model.Pipeline;
import dev.regretless.state.StateReader;
import java.io.IOException;
import java.util.Map;

/** The learners of earlier releases. All but {@code auto} have today's form. */
final class OldLearners {
    private OldLearners() {}

    /** Loads a learner. {@code settings} are those of its model or challenger, as they were stored. */
    static void read(StateReader in, Map<String, Object> settings, Pipeline into) throws IOException {
        if (!(into.learner() instanceof Auto auto)) {
            into.learner().read(in);
        } else if (settings.get("learner") instanceof Map<?, ?> learner
                && Long.valueOf(1).equals(learner.get("revision"))) {
            FirstAuto.read(in, auto, into.features().intercept());
        } else {
            auto.readFeatures(in);
        }
    }
}
