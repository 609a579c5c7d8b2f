package dev.regretless.support;

import dev.regretless.feature.Field;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.Tags;
import dev.regretless.learn.Interactions;
import dev.regretless.learn.Learner;
import dev.regretless.learn.LearnerFactory;
import dev.regretless.predict.ModelSettings;
import java.lang.reflect.Proxy;
import java.util.Optional;

/** Models whose learner reports interactions that a test has made up. */
public final class GivenInteractions {
    private GivenInteractions() {}

    public static int field(String name) {
        return Tags.of(Hashes.of(Field.fold(name)), 0);
    }

    /** The settings of an {@code ftrl} model whose learner says that it has found these. */
    public static ModelSettings settings(Interactions found) {
        ModelSettings real = Rows.settings("{'learner':{'type':'ftrl'},'features':{'crosses':[['site','hour']]}}");
        LearnerFactory factory = (intercept, memoryBytes) -> {
            Learner learner = real.learner().create(intercept, memoryBytes);
            return (Learner) Proxy.newProxyInstance(
                    Learner.class.getClassLoader(),
                    new Class<?>[] {Learner.class},
                    (proxy, method, arguments) -> method.getName().equals("interactions")
                            ? Optional.of(found)
                            : method.invoke(learner, arguments));
        };
        return new ModelSettings(
                real.type(),
                factory,
                real.features(),
                real.maxAgeMillis(),
                real.segments(),
                real.sources(),
                real.negativeSampleRate(),
                real.downsample(),
                real.memoryBytes(),
                real.clickWindowMillis(),
                real.maxClickWaitMillis(),
                real.horizonMillis(),
                real.parent(),
                real.priorRate(),
                real.regretWindow(),
                real.regretRadius(),
                real.document());
    }
}
