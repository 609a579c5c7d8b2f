package dev.regretless.service.view;

import dev.regretless.engine.Requirement;
import dev.regretless.input.Options;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a promotion, which may be absent. */
public record PromoteRequest(@Nullable Requirement required) {
    public static PromoteRequest read(Map<?, ?> document) {
        var options = new Options(document);
        boolean required = options.has("require");
        Requirement chosen = options.choice("require", Requirement.BETTER);
        options.finish();
        return new PromoteRequest(required ? chosen : null);
    }
}
